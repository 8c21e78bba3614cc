# Writes every ```cpp block of PAGES to OUTPUT, each in a namespace of its own, with the #includes
# moved to the top. The compiler's messages point into the pages.
cmake_minimum_required(VERSION 3.25)

set(includes "")
foreach(header IN ITEMS animkiln/animkiln.h algorithm array cmath cstdint cstdio cstring functional
                        iostream memory optional span string string_view vector)
  string(APPEND includes "#include <${header}>\n")
endforeach()

set(examples "")
set(count 0)
foreach(page IN LISTS PAGES)
  file(READ ${page} text)
  set(offset 0)
  while(TRUE)
    string(SUBSTRING "${text}" ${offset} -1 rest)
    string(FIND "${rest}" "```cpp\n" start)
    if(start EQUAL -1)
      break()
    endif()
    math(EXPR offset "${offset} + ${start} + 7")
    string(SUBSTRING "${text}" ${offset} -1 rest)
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} code)

    string(SUBSTRING "${text}" 0 ${offset} above)
    string(REGEX REPLACE "[^\n]+" "" newlines "${above}\n")
    string(LENGTH "${newlines}" line)

    string(REGEX MATCHALL "#include [^\n]+\n" named "${code}")
    string(APPEND includes ${named})
    string(REGEX REPLACE "#include [^\n]+" "" code "${code}")
    math(EXPR count "${count} + 1")
    string(APPEND examples "namespace example_${count} {\n#line ${line} \"${page}\"\n${code}}\n")
  endwhile()
endforeach()

file(WRITE ${OUTPUT} "${includes}\n${examples}")
