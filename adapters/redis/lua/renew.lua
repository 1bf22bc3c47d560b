-- KEYS conversation:{person} work:{3}:{lane}
return holds(ARGV[3], ARGV[4], ARGV[5]) and 1 or 0
