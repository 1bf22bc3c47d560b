-- Stores a change whole, or refuses it if anything that it was made on has moved since (G8).
-- Its fields are those of `changes.py`, which also lists the keys that they name.
-- KEYS conversation:{person} inbox:{person} outbox:{person} work:inbox:{lane} work:outbox:{lane}
-- KEYS recent:{person} read:{person} waiting:{person} put-off:{person} followed:{person}
-- KEYS log unfiled-words typed paused paused-for commitments-for-agents desk-due probe
local change = cjson.decode(ARGV[3])
local case = change.case
local once = change.once and prefix .. ':seen:' .. change.once

local function key_of(ledger) return prefix .. ':ledger:' .. ledger.reference end
local function kind_of(post) return cjson.decode(post).kind or 'answer' end

local function answers_waiting()
  local count = 0
  for _, post in ipairs(redis.call('LRANGE', queue('outbox'), 0, -1)) do
    if kind_of(post) == 'answer' then count = count + 1 end
  end
  return count
end

-- The open case and the followed commitments get the entry, though the change may not name them.
local function keys_of_cards()
  local keys, open = {}, redis.call('HGET', talk, 'case')
  if open then keys = {case_key(open), case_key(open) .. ':turns'} end
  for _, number in ipairs(redis.call('ZRANGE', queue('followed'), 0, -1)) do
    keys[#keys + 1] = prefix .. ':commitment:' .. number
    keys[#keys + 1] = prefix .. ':commitment:' .. number .. ':turns'
  end
  return keys
end

unless_denied(SCRIPTED)
local again = undeclared(keys_of_cards())
if again then return again end
if change.even_if_full then even_if_full() end
if once and redis.call('EXISTS', once) == 1 then return {'repeated'} end
if (change.revision and (redis.call('HGET', talk, 'revision') or '0') ~= change.revision)
    or (change.head and redis.call('LINDEX', queue(change.queue), 0) ~= change.head)
    or (change.paused and redis.call('EXISTS', prefix .. ':paused') ~= change.paused)
    or (change.unsent and answers_waiting() ~= change.unsent) then
  return {'stale'}
end
for _, ledger in ipairs(change.ledgers) do
  if (redis.call('HGET', key_of(ledger), 'revision') or '0') ~= ledger.revision then return {'stale'} end
  if ledger.spellings then
    -- It is new, and a worker whose source spells the reference otherwise may have begun one meanwhile.
    local keys = {}
    for place, spelling in ipairs(ledger.spellings) do keys[place] = key_of({reference = spelling}) end
    if redis.call('EXISTS', unpack(keys)) > ledger.spellings_stored then return {'stale'} end
  end
  for _, commitment in ipairs(ledger.commitments) do
    -- The fulfilment system would take another record's number for a repeat. The next try passes it over.
    local reference = redis.call('HGET', prefix .. ':commitment:' .. commitment.number, 'reference')
    if reference and reference ~= ledger.reference then
      redis.call('HSET', key_of(ledger), 'taken:' .. commitment.number, 1)
      return {'stale'}
    end
  end
end

if once then redis.call('SET', once, 1, 'EX', 7 * 24 * 3600) end
if change.conversation then
  redis.call('HINCRBY', talk, 'revision', 1)
  redis.call('HSET', talk, 'conversation', change.conversation)
  if change.is_linked then redis.call('HSET', talk, 'linked', 1) else redis.call('HDEL', talk, 'linked') end
end

-- The cards whose threads get the log entry. A new one starts with the conversation's recent entries.
local subjects, listed = {}, {}
local function touch(subject, is_new)
  if not listed[subject] then subjects[#subjects + 1], listed[subject] = subject, true end
  for _, id in ipairs(is_new and redis.call('LRANGE', queue('recent'), 0, -1) or {}) do
    redis.call('RPUSH', prefix .. ':' .. subject .. ':turns', id)
  end
end

local function keep_in(set, member, score)
  if score then redis.call('ZADD', prefix .. set, score, member) else redis.call('ZREM', prefix .. set, member) end
end

-- Typed text goes when the words do. A commitment's time runs from when it was made.
local typed_until = string.format('%.0f', change.at + change.words_kept)
if change.holds_typed ~= nil then keep_in(':typed', 'conversation:' .. person, change.holds_typed and typed_until) end

-- The bot's own posts go, and news of a status waits until the agent leaves (G9).
local function silence_the_bot()
  local head = redis.call('LINDEX', queue('outbox'), 0)
  for _, post in ipairs(redis.call('LRANGE', queue('outbox'), 0, -1)) do
    if kind_of(post) == 'status' then redis.call('RPUSH', queue('put-off'), post) end
    if kind_of(post) ~= 'agent' then redis.call('LREM', queue('outbox'), 1, post) end
  end
  if redis.call('LINDEX', queue('outbox'), 0) ~= head then reissue_ticket('outbox') end
  redis.call('HSET', talk, 'taken', 1)
end

if case then
  touch('case:' .. case.number, redis.call('HSET', case_key(case.number), 'case', case.value) == 1)
  redis.call('HSET', case_key(case.number), 'rank', case.rank)
  keep_in(':cases', case.number, case.is_open and case.number)
  redis.call('ZADD', queue('cases-of'), case.number, case.number)
  if case.is_open then redis.call('HSET', talk, 'case', case.number) else redis.call('HDEL', talk, 'case') end
  if case.is_taken then silence_the_bot() else redis.call('HDEL', talk, 'taken') end
  if change.parked then
    redis.call('RPUSH', case_key(case.number) .. ':parked', change.parked)
    redis.call('EXPIRE', case_key(case.number) .. ':parked', change.words_kept)
  end
end
local open = redis.call('HGET', talk, 'case')
if open and (change.entry or #change.ledgers > 0) then touch('case:' .. open) end
if change.subject then touch(change.subject) end

for _, ledger in ipairs(change.ledgers) do
  local key = key_of(ledger)
  redis.call('HINCRBY', key, 'revision', 1)
  if ledger.lag then redis.call('HSET', key, 'lag', ledger.lag) else redis.call('HDEL', key, 'lag') end
  for _, commitment in ipairs(ledger.commitments) do
    local subject = 'commitment:' .. commitment.number
    touch(subject, redis.call('HSET', key, commitment.number, commitment.value) == 1)
    redis.call('HSET', prefix .. ':' .. subject, 'reference', ledger.reference, 'rank', commitment.rank)
    if commitment.holds_typed then redis.call('ZADD', prefix .. ':typed', 'NX', typed_until, subject) end
    if commitment.holds_typed == false then keep_in(':typed', subject, nil) end
    keep_in(':commitments', commitment.number, commitment.open_since)
    keep_in(':commitments-for-agents', commitment.number, commitment.needs_agent and commitment.open_since)
    keep_in(':followed:' .. commitment.person, commitment.number, commitment.is_followed and commitment.open_since)
  end
  -- Of one record's errands, only the next is ever due.
  for _, number in ipairs(ledger.with_errands) do keep_in(':errands', number, nil) end
  if ledger.errand then keep_in(':errands', ledger.errand.number, ledger.errand.due) end
end

-- A thread that has not been following its customer gets their recent turns that it lacks.
local function catch_up(subject)
  local turns = prefix .. ':' .. subject .. ':turns'
  if redis.call('LINDEX', turns, -1) == redis.call('LINDEX', queue('recent'), -1) then return end
  for _, id in ipairs(redis.call('LRANGE', queue('recent'), 0, -1)) do
    local logged = not redis.call('LPOS', turns, id, 'RANK', -1) and redis.call('XRANGE', prefix .. ':log', id, id)[1]
    if logged and cjson.decode(logged[2][2]).decisions then redis.call('RPUSH', turns, id) end
  end
end

-- Whoever carries a commitment out must see what its customer has written since, and any case about it.
-- Its card is redrawn when their case moves, but of the log its thread gets only their turns.
local redrawn = {}
local function follow(number)
  local subject = 'commitment:' .. number
  catch_up(subject)
  if change.is_turn then touch(subject) elseif case then redrawn[#redrawn + 1] = subject end
end
for _, number in ipairs(redis.call('ZRANGE', queue('followed'), 0, -1)) do follow(number) end
for _, each in ipairs(change.latest) do
  -- One that was stored by an older release is in no `followed`.
  if each.is_in_case or redis.call('ZSCORE', prefix .. ':commitments-for-agents', each.number) then follow(each.number) end
end

local id = change.entry and redis.call('XADD', prefix .. ':log', '*', 'entry', change.entry)
if id then
  if change.words then
    -- Their own key is named for this id, which nobody knew in time to declare it. `words.py` moves them there.
    redis.call('HSET', prefix .. ':unfiled-words', id, string.format('%.0f ', change.words_kept) .. change.words)
    redis.call('EXPIRE', prefix .. ':unfiled-words', change.words_kept, 'NX')
  end
  if change.was_read then
    redis.call('RPUSH', queue('read'), id)
    redis.call('LTRIM', queue('read'), -3, -1)
    redis.call('EXPIRE', queue('read'), 24 * 3600)
  end
  redis.call('RPUSH', queue('recent'), id)
  redis.call('LTRIM', queue('recent'), -20, -1)
  redis.call('EXPIRE', queue('recent'), KEEP)
end
local function redraw(subject)
  local key = prefix .. ':' .. subject
  local rank, address = unpack(redis.call('HMGET', key, 'rank', 'address'))
  -- A commitment that has never needed an agent has no card.
  if rank == '' and not address then return end
  -- An agent may be about to pay on a card that is up, so its customer's news ranks with an urgent case.
  if address and change.is_turn and string.find(subject, '^commitment:') then rank = 1 end
  local score = (change.is_live and 0 or tonumber(rank) or change.last_rank) * change.rank_step + change.at
  redis.call('HINCRBY', key, 'changes', 1)
  redis.call('ZADD', prefix .. ':desk-due', 'LT', string.format('%.0f', score), subject)
end
for _, subject in ipairs(subjects) do
  if id then redis.call('RPUSH', prefix .. ':' .. subject .. ':turns', id) end
  redraw(subject)
end
for _, subject in ipairs(redrawn) do redraw(subject) end

-- The helpdesk hears of a case's moves in order, so only the first of its events is ever due.
if change.move and redis.call('EXISTS', prefix .. ':case-events-wanted') == 1 then
  local key = case_key(case.number)
  local counts = string.format(',"sequence":%d,"entries":%d,"due":%d}',
    redis.call('HINCRBY', key, 'events', 1), redis.call('LLEN', key .. ':turns'), change.at)
  redis.call('RPUSH', key .. ':events', string.sub(change.move, 1, -2) .. counts)
  redis.call('ZADD', prefix .. ':case-events', 'NX', change.at, case.number)
end

if change.said then add_to_history(change.said) end
if change.head then move_on(change.queue) end
if change.waits then
  redis.call('RPUSH', queue('waiting'), change.waits)
  redis.call('LTRIM', queue('waiting'), -20, -1)
  redis.call('EXPIRE', queue('waiting'), change.words_kept)
  if change.paused == 1 then redis.call('ZADD', prefix .. ':paused-for', 'NX', change.at, person) end
end
if change.waiting == 'answer' then answer_waiting() end
if change.waiting == 'drop' then redis.call('DEL', queue('waiting')) end
if case and not case.is_taken then
  while redis.call('LMOVE', queue('put-off'), queue('outbox'), 'LEFT', 'RIGHT') do end
end
for _, post in ipairs(change.posts) do
  turn_to(post.person)
  local must_wait = post.kind == 'status' and redis.call('HEXISTS', talk, 'taken') == 1
  redis.call('RPUSH', queue(must_wait and 'put-off' or 'outbox'), post.value)
  if post.person ~= ARGV[2] then
    issue_ticket('outbox')
    set_expiry()
  end
end
turn_to(ARGV[2])
issue_ticket('outbox')
set_expiry()
return {'done', change.words and id or nil}
