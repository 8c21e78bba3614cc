// Makes the page one file, which opens with no server: node build.js OUT.html
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const [{ text }] = buildSync({
  entryPoints: [here("main.ts")],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
  loader: { ".wasm": "binary", ".akb": "binary" },
}).outputFiles;
const page = readFileSync(here("index.html"), "utf8").replace(' src="main.ts">', () => `>${text}`);
writeFileSync(process.argv[2], page);
