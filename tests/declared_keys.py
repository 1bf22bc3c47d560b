"""Has each Lua script fail at a key that it did not declare, as some hosts of Redis do."""

import shutil

import pytest

from adapters.redis import database

CHECK = """
local unchecked, declared = redis, {}
for _, key in ipairs(KEYS) do declared[key] = true end
local redis = setmetatable({}, {__index = unchecked})
function redis.call(command, ...)
  local words = {...}
  for place = 1, ({DEL = #words, EXISTS = #words, LMOVE = 2})[command] or 1 do
    if not declared[words[place]] then error('undeclared key ' .. words[place]) end
  end
  return unchecked.call(command, ...)
end
"""


@pytest.fixture(scope="session", autouse=True)
def only_declared_keys(tmp_path_factory):
    folder = shutil.copytree(database._LUA, tmp_path_factory.mktemp("scripts") / "lua")
    (folder / "prelude.lua").write_text(CHECK + (folder / "prelude.lua").read_text())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "_LUA", folder)
        yield
