-- Fails as a write would, or if any of Owed's commands is denied or renamed. It writes nothing.
-- KEYS probe
unless_denied(SCRIPTED .. [[,
  EXEC, HSETNX k 1 1, HVALS k, INCRBY k 1, MGET k, MULTI, SCRIPT LOAD 1, TTL k, XAUTOCLAIM k 1 1 1 1,
  XGROUP CREATE k 1 1, XREADGROUP GROUP 1 1 STREAMS k 1]])
unless_full()
return 1
