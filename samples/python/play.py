"""Plays the showcase through ctypes: python3 play.py libanimkiln_c.so.1 showcase.akb"""

import sys
from ctypes import CDLL, Structure, byref, string_at
from ctypes import c_char_p, c_double, c_float, c_size_t, c_uint32

MOST_JOINTS = 256


class Handle(Structure):
    _fields_ = [("id", c_uint32)]


class Entity(Structure):
    _fields_ = [("index", c_uint32), ("generation", c_uint32)]


library = CDLL(sys.argv[1])
library.ak_last_error.restype = c_char_p


def call(name: str, *arguments: object) -> None:
    if getattr(library, name)(*arguments) != 0:
        sys.exit(library.ak_last_error().decode())


bundle, world, hero, count = Handle(), Handle(), Entity(), c_size_t()
call("ak_open_bundle", sys.argv[2].encode(), byref(bundle))
call("ak_create_world", None, byref(world))
call("ak_spawn_model", world, bundle, b"hero", None, byref(hero))
call("ak_play", world, hero, bundle, b"move", None)
call("ak_set_parameter", world, hero, b"speed", c_float(2))
for _ in range(60):
    call("ak_update", world, c_double(1 / 60))

joints = (c_float * 12 * MOST_JOINTS)()
one, capacity = c_size_t(1), c_size_t(MOST_JOINTS)
call("ak_joint_matrices", world, byref(hero), one, joints, capacity, byref(count))
print(string_at(joints, 48 * count.value).hex())
call("ak_destroy_world", world)
call("ak_close_bundle", bundle)
