-- A conversation, its case and its outbox, at one instant.
-- KEYS conversation:{person} outbox:{person}
local stored = redis.call('HMGET', talk, 'revision', 'conversation', 'case')
return stored[3] and undeclared({case_key(stored[3])}) or {
  stored[1] or '0',
  stored[2] or '',
  stored[3] and redis.call('HGET', case_key(stored[3]), 'case') or '',
  redis.call('LRANGE', queue('outbox'), 0, -1),
}
