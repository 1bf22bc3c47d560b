-- Binds the prefix to a book's name, if it is free or has the name that the book had. Returns whose it is.
-- `unbound` is whose it counts as while it has no binding.
-- KEYS book-name
local key, name, former, unbound = prefix .. ':book-name', ARGV[3], ARGV[4], ARGV[5]
local bound = redis.call('GET', key) or unbound
if bound ~= name and bound ~= former then return bound end
redis.call('SET', key, name)
return name
