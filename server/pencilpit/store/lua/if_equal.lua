#!lua flags=allow-oom
-- If the first key holds ARGV[1], runs the command ARGV[2] on the last key. Returns whether it did.

if redis.call('GET', KEYS[1]) ~= ARGV[1] then
  return 0
end
redis.call(ARGV[2], KEYS[#KEYS], unpack(ARGV, 3))
return 1
