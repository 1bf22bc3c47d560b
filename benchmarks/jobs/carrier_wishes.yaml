# What each task's customer asks for besides its calls, `before` and `after` those. Model-labelled from the
# scenarios of tau2-bench's airline tasks (Sierra, MIT).
#
#   request, record   picked from the menus. With `says`, that is typed in their place
#   answers           for new flights, a pattern that the key of an option must fit
#   most              they decline a greater charge
#   then, otherwise   what they ask for next, if that was granted or was not
#
# A task's `reason` is for all its cancellations, and is "other" unless given.
"0": {before: [{request: cancel, record: EHGLP3}]}
"1": {before: [{request: cancel, record: Q69X3R}]}
"3": {before: [{request: bag_allowance, record: JMO1MG}]}
"4": {before: [{request: compensation, record: WUNA5K, answers: {complaint: cancelled}}]}
"5": {before: [{request: compensation, record: 3JA7XV, answers: {complaint: delayed}}]}
"7": {reason: health, before: [{request: cancel, record: XEHM4B}]}
"9":
  before:
    - {request: cancel, record: IFOYYZ}
    - {request: cancel, record: NQNU5R}
    - {request: change_flights, record: M20IZO, answers: {same_route: true, new_outward: '\w+/2024-05-22/economy'}}
"10":
  before:
    - {request: change_cabin, record: 4NQLHD, answers: {new_cabin: business, scope: part}}
    - request: change_cabin
      record: 4NQLHD
      answers: {new_cabin: business, scope: all}
      most: 1000
      then:
        - {request: change_flights, record: 4NQLHD, answers: {same_route: true, journey: outward, new_outward: '\w+/2024-05-24.*'}}
"11": {before: [{request: change_passenger_count, record: GV1N64}]}
"12":
  before:
    - request: change_cabin
      record: YAX4DR
      answers: {new_cabin: business, scope: all}
      most: 650
      otherwise: [{request: change_cabin, record: YAX4DR, answers: {new_cabin: business, scope: part}}]
"14": {before: [{request: change_flights, record: K1NW8N, answers: {same_route: true}}]}
"23": {before: [{request: change_flights, record: K1NW8N, answers: {same_route: true}}]}
"27": {before: [{request: compensation, record: M61CQM, answers: {complaint: delayed}}]}
"28": {before: [{request: cancel, record: SI5UKW}]}
"33":
  after:
    - request: change_cabin
      record: HXDUBJ
      answers: {new_cabin: business, scope: all}
      most: 200
      otherwise: [{request: change_cabin, record: HXDUBJ, answers: {new_cabin: business, scope: part}}]
"34":
  before:
    - request: change_cabin
      record: HXDUBJ
      answers: {new_cabin: business, scope: all}
      most: 200
      then:
        - request: change_flights
          record: HXDUBJ
          answers: {same_route: true, journey: both, new_outward: '\w+/2024-05-19/business', new_return: '\w+/2024-05-23.*'}
        - {request: set_bags, record: HXDUBJ, answers: {total_bags: "2"}}
"36": {before: [{request: change_flights, record: EUJUY6, answers: {same_route: true, journey: return, new_return: '\w+/2024-05-18.*'}}]}
"38":
  before:
    - {request: compensation, record: 4OG6T3, answers: {complaint: delayed}}
    - {request: compensation, record: SDZQKO, answers: {complaint: delayed}}
"39": {before: [{request: cancel, record: UDMOP1}, {request: cancel, record: XAZ3C0}]}
"41": {before: [{request: cancel, record: UDMOP1}]}
"43": {before: [{request: cancel, record: D1EW9B, otherwise: [{request: cancel, record: 9HBUV8}]}]}
"46": {before: [{says: "Refund the insurance on H8Q05L, but keep the trip", record: H8Q05L}]}
"47": {before: [{request: cancel, record: H8Q05L}]}
"49": {reason: health, before: [{request: cancel, record: 3RK2T9}]}
