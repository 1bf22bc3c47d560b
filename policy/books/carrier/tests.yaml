# yaml-language-server: $schema=../../tests.schema.json
at: 2026-12-10
tests:
  - {name: 24 hours after booking, request: cancel, record: BAS1CX, at: "2026-12-02T09:00:00", expect: owed, rules: CAN-2}
  - {name: A second later, request: cancel, record: BAS1CX, at: "2026-12-02T09:00:01", expect: refused, rules: CAN-4}
  - {name: Later but in business, request: cancel, record: BAS1CX, plan: move_to_business, expect: owed}
  - {name: Insured and ill, request: cancel, record: ECO2PX, say: {reason: health}, expect: owed_if, rules: CAN-3}
  - {name: Insured with another reason, request: cancel, record: ECO2PX, say: {reason: other}, expect: refused, rules: CAN-3}
  - {name: Under way, request: cancel, record: AWAY77, expect: agent, rules: CAN-1}

  - {name: Up a cabin, request: change_cabin, record: ECO2PX, say: {new_cabin: business, scope: all}, expect: owed, values: {charge: 920}}
  - {name: Down a cabin, request: change_cabin, record: ECO2PX, say: {new_cabin: basic_economy, scope: all}, expect: owed, values: {charge: -350}}
  - {name: For one flight, request: change_cabin, record: ECO2PX, say: {scope: part}, expect: refused, rules: CAB-4}
  - {name: To the same cabin, request: change_cabin, record: ECO2PX, say: {new_cabin: economy}, expect: refused, rules: CAB-5}
  - {name: Down a cabin once cancelled, request: change_cabin, record: ECO2PX, granted: cancel, expect: refused, rules: CAB-6}
  - name: A second cabin, while the prices are the first one's
    request: change_cabin
    record: DEN4RT
    facts: {cabin: business}
    granted: change_cabin
    say: {new_cabin: basic_economy, scope: all}
    expect: owed
    rules: [CAB-2, CAB-8]
  - {name: A cabin under way, request: change_cabin, record: AWAY77, expect: refused, rules: CAB-3}
  - {name: A cabin that is not on sale, request: change_cabin, record: BIZ9DL, say: {new_cabin: economy, scope: all}, expect: agent}

  - {name: The same route, request: change_flights, record: ECO2PX, say: {same_route: yes}, expect: owed}
  - {name: Another route, request: change_flights, record: ECO2PX, say: {same_route: no}, expect: refused, rules: FLT-1}
  - {name: Flights in basic economy, request: change_flights, record: BAS1CX, expect: refused, rules: FLT-2}
  - {name: Flights after leaving it, request: change_flights, record: BAS1CX, plan: move_to_economy, say: {same_route: yes}, expect: owed}

  - {name: Two silver members in economy, request: bag_allowance, record: ECO2PX, expect: told, values: {free_bags: 4}}
  - {name: Bags up to the allowance, request: set_bags, record: ECO2PX, say: {total_bags: 4}, expect: owed, values: {charge: 0}}
  - {name: One more, request: set_bags, record: ECO2PX, say: {total_bags: 5}, expect: owed, values: {charge: 50}}
  - {name: Bags already paid for, request: set_bags, record: BAS1CX, facts: {bags: 2}, say: {total_bags: 3}, expect: owed, values: {charge: 50}}
  - {name: Bags once cancelled, request: set_bags, record: ECO2PX, granted: cancel, say: {total_bags: 5}, expect: refused, rules: BAG-3}
  - {name: Fewer bags, request: set_bags, record: ECO2PX, say: {total_bags: 0}, expect: refused}

  - {name: A cancelled flight, request: compensation, record: BIZ9DL, say: {complaint: cancelled}, expect: owed, values: {amount: 300}}
  - {name: The same for a regular member in economy, request: compensation, record: BIZ9DL, facts: {cabin: economy, membership: regular}, expect: refused, rules: CMP-1}
  - {name: No flight was cancelled, request: compensation, record: ECO2PX, say: {complaint: cancelled}, expect: refused, rules: CMP-2}
  - {name: A delay after a change, request: compensation, record: BIZ9DL, say: {complaint: delayed}, granted: change_flights, expect: owed, values: {amount: 150}}
  - {name: A delay alone, request: compensation, record: BIZ9DL, say: {complaint: delayed}, expect: refused, rules: CMP-3}
  - {name: No flight is delayed, request: compensation, record: ECO2PX, say: {complaint: delayed}, expect: refused, rules: CMP-4}

  - {name: A passenger's details, request: change_passenger_details, record: ECO2PX, expect: owed}
  - {name: The number of passengers, request: change_passenger_count, record: ECO2PX, expect: refused}
  - {name: Insurance afterwards, request: add_insurance, record: BAS1CX, expect: refused}
  - {name: A new booking, request: book, account: nadia, expect: agent, rules: NEW-1}

  # DEN4RT is for two, who each paid 80 and 95 for the outward flights and 190 for the return.
  - {name: Flights once cancelled, request: change_flights, record: DEN4RT, granted: cancel, expect: refused, rules: FLT-3}
  - name: A dearer outward journey
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: outward, new_outward: CR210/15/economy}
    expect: owed
    rules: [FLT-1, FLT-4]
    values: {charge: 90}
  - name: A cheaper return
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: return, new_return: CR219/16/economy}
    expect: owed
    values: {charge: -60}
  - name: A flight that is kept keeps its price
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: outward, new_outward: CR114+CR338/14/economy}
    expect: owed
    values: {charge: -50}
  - name: Out after the flight back
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: outward, new_outward: CR210/17/economy}
    expect: ask
  - name: The same with a later flight back
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: both, new_outward: CR210/17/economy, new_return: CR211/18/economy}
    expect: owed
    values: {charge: 110}
  - name: Back before the new flight out
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: both, new_outward: CR210/17/economy, new_return: CR219/16/economy}
    expect: ask
  - name: One seat for two
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: return, new_return: CR219/18/economy}
    expect: ask
  - name: Flights in another cabin
    request: change_flights
    record: DEN4RT
    say: {same_route: yes, journey: return, new_return: CR219/16/business}
    expect: ask
  - name: A second change of flights has no price
    request: change_flights
    record: DEN4RT
    granted: change_flights
    say: {same_route: yes, journey: return, new_return: CR219/16/economy}
    expect: owed
    rules: [FLT-1, FLT-5]
  - name: A cabin after a change of flights
    request: change_cabin
    record: DEN4RT
    granted: change_flights
    say: {new_cabin: business, scope: all}
    expect: agent
    rules: CAB-7

  # Nadia's gift card holds 100.00.
  - {name: A gift card that falls short, request: set_bags, record: DEN4RT, account: nadia, say: {total_bags: 7, pay_for_bags: nadia-gift}, expect: ask}
  - {name: One that covers it, request: set_bags, record: DEN4RT, account: nadia, say: {total_bags: 6, pay_for_bags: nadia-gift}, expect: owed}
  - {name: A certificate, request: set_bags, record: DEN4RT, account: nadia, say: {total_bags: 6, pay_for_bags: nadia-certificate}, expect: ask}
