name: Changes of cabin, flights, bags and passengers
at: 2026-12-10T09:00
turns:
  - customer: Move all of ECO2PX to business
    reads: {requests: change_cabin, say: {new_cabin: business, scope: all}}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [CAB-1, CAB-5]
      text: |-
        Until you move to business, you can have a change of cabin for reservation ECO2PX. After that you cannot.
        • Now: You can change cabin by paying the difference in fare, which is USD 920.00. (CAB-1)
        • If you move to business: A reservation cannot be moved to the cabin that it is in. (CAB-5)
        I understood that you want business and it is for the whole reservation. If that is wrong, tell me.

        Shall I request a change of cabin for reservation ECO2PX (charge: USD 920.00)?
      owed: change_cabin
      reading: {requests: change_cabin, say: {new_cabin: business, scope: all}}

  - customer: /new
  - customer: Move all of ECO2PX to basic economy
    reads: {requests: change_cabin, say: {new_cabin: basic_economy, scope: all}}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [CAB-2]
      text: |-
        You can have a change of cabin for reservation ECO2PX. You can change cabin, and the difference in fare (-USD 350.00) goes back to you. (CAB-2)
        I understood that you want basic economy and it is for the whole reservation. If that is wrong, tell me.

        Shall I request a change of cabin for reservation ECO2PX (USD 350.00 back to you)?
      owed: change_cabin
      reading: {requests: change_cabin, say: {new_cabin: basic_economy, scope: all}}

  - customer: /new
  - customer: Move all of AWAY77 to business
    reads: {requests: change_cabin, say: {new_cabin: business, scope: all}}
    expect:
      state: idle
      verdict: refused
      rules: [CAB-3]
      text: |-
        I am sorry, you cannot have a change of cabin for reservation AWAY77. The cabin cannot be changed once a trip has begun. (CAB-3)
        I understood that you want business and it is for the whole reservation. If that is wrong, tell me.

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: change_cabin
      reading: {requests: change_cabin, say: {new_cabin: business, scope: all}}

  - customer: /new
  - customer: Move only one leg of ECO2PX to business
    reads: {requests: change_cabin, say: {new_cabin: business, scope: part}}
    expect:
      state: idle
      verdict: refused
      rules: [CAB-4]
      text: |-
        I am sorry, you cannot have a change of cabin for reservation ECO2PX. The cabin cannot be changed for only part of a reservation. (CAB-4)
        I understood that you want business and it is for only part of it. If that is wrong, tell me.

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: change_cabin
      reading: {requests: change_cabin, say: {new_cabin: business, scope: part}}

  - customer: /new
  - customer: Move all of ECO2PX to economy
    reads: {requests: change_cabin, say: {new_cabin: economy, scope: all}}
    expect:
      state: idle
      verdict: refused
      rules: [CAB-5, CAB-1]
      text: |-
        As things stand you cannot have a change of cabin for reservation ECO2PX, but that changes if you move to business.
        • Now: A reservation cannot be moved to the cabin that it is in. (CAB-5)
        • If you move to business: You can change cabin by paying the difference in fare, which is USD 0.00. (CAB-1)
        I understood that you want economy and it is for the whole reservation. If that is wrong, tell me.

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: change_cabin
      reading: {requests: change_cabin, say: {new_cabin: economy, scope: all}}

  - customer: /new
  - customer: Change my flight on ECO2PX, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [FLT-1]
      text: |-
        You can have a change of flights for reservation ECO2PX. You can change your flights, as long as the origin, destination and type of trip stay the same. My request will not name the new flights, so ask for a person to choose them. (FLT-1)
        I understood that you would keep the same origin, destination and type of trip. If that is wrong, tell me.

        Shall I request a change of flights for reservation ECO2PX?
      owed: change_flights
      reading: {requests: change_flights, say: {same_route: yes}}

  - customer: /new
  - customer: Change ECO2PX to another destination
    reads: {requests: change_flights, say: {same_route: no}}
    expect:
      state: idle
      verdict: refused
      rules: [FLT-1]
      text: |-
        I am sorry, you cannot have a change of flights for reservation ECO2PX. Flights cannot be changed to another origin, destination or type of trip. (FLT-1)
        I understood that the answer to "Would you keep the same origin, destination and type of trip?" is no. If that is wrong, tell me.

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: change_flights
      reading: {requests: change_flights, say: {same_route: no}}

  - customer: /new
  - customer: Change my flight on BAS1CX, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: idle
      verdict: refused
      rules: [FLT-2, FLT-1]
      text: |-
        As things stand you cannot have a change of flights for reservation BAS1CX, but that changes if you move to economy or you move to business.
        • Now: Flights in basic economy cannot be changed. (FLT-2)
        • If you move to economy or you move to business: You can change your flights, as long as the origin, destination and type of trip stay the same. My request will not name the new flights, so ask for a person to choose them. (FLT-1)
        I understood that you would keep the same origin, destination and type of trip. If that is wrong, tell me.

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: change_flights
      reading: {requests: change_flights, say: {same_route: yes}}

  - customer: /new
  - customer: How many bags can I bring on ECO2PX?
    reads: {requests: bag_allowance}
    expect:
      state: idle
      verdict: told
      rules: [BAG-1]
      text: "For reservation ECO2PX: Free checked bags, for all passengers together: 4. (BAG-1)"
      reading: {requests: bag_allowance}

  - customer: /new
  - customer: How many bags can I bring on BIZ9DL?
    reads: {requests: bag_allowance}
    expect:
      state: idle
      verdict: told
      rules: [BAG-1]
      text: "For reservation BIZ9DL: Free checked bags, for all passengers together: 12. (BAG-1)"
      reading: {requests: bag_allowance}

  - customer: /new
  - customer: How many bags can I bring on BAS1CX?
    reads: {requests: bag_allowance}
    expect:
      state: idle
      verdict: told
      rules: [BAG-1]
      text: "For reservation BAS1CX: Free checked bags, for all passengers together: 0. (BAG-1)"
      reading: {requests: bag_allowance}

  - customer: /new
  - customer: Make it 5 bags in total on ECO2PX
    reads: {requests: set_bags, say: {total_bags: 5}}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [BAG-2]
      text: |-
        You can have a change of checked bags for reservation ECO2PX, but the terms change if you move to business.
        • Now: You can check that many bags, for a charge of USD 50.00. (BAG-2)
        • If you move to business: You can check that many bags, for a charge of USD 0.00. (BAG-2)
        I understood that you want 5 in total. If that is wrong, tell me.

        Shall I request a change of checked bags for reservation ECO2PX (charge: USD 50.00)?
      owed: set_bags
      reading: {requests: set_bags, say: {total_bags: 5}}

  - customer: /new
  - customer: Make it 2 bags in total on BIZ9DL
    reads: {requests: set_bags, say: {total_bags: 2}}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [BAG-2]
      text: |-
        You can have a change of checked bags for reservation BIZ9DL. You can check that many bags, for a charge of USD 0.00. (BAG-2)
        I understood that you want 2 in total. If that is wrong, tell me.

        Shall I request a change of checked bags for reservation BIZ9DL (charge: USD 0.00)?
      owed: set_bags
      reading: {requests: set_bags, say: {total_bags: 2}}

  - customer: /new
  - customer: Make it 1 bag in total on BIZ9DL
    reads: {requests: set_bags, say: {total_bags: 1}}
    expect:
      state: idle
      verdict: refused
      rules: [BAG-2]
      text: |-
        I am sorry, you cannot have a change of checked bags for reservation BIZ9DL. Checked bags can be added but not removed, and this reservation has 2. (BAG-2)
        I understood that you want 1 in total. If that is wrong, tell me.

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: set_bags
      reading: {requests: set_bags, say: {total_bags: 1}}

  - customer: /new
  - customer: My name is misspelt on ECO2PX
    reads: {requests: change_passenger_details}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [PAX-1]
      text: |-
        You can have a change of passenger details for reservation ECO2PX. A passenger's details can be changed on any reservation. My request will not hold the new details, so ask for a person to pass them on. (PAX-1)

        Shall I request a change of passenger details for reservation ECO2PX?
      owed: change_passenger_details
      reading: {requests: change_passenger_details}

  - customer: /new
  - customer: Can I add a passenger to ECO2PX?
    reads: {requests: change_passenger_count}
    expect:
      state: idle
      verdict: refused
      rules: [PAX-2]
      text: |-
        I am sorry, you cannot have a change in the number of passengers for reservation ECO2PX. The number of passengers cannot be changed after booking. (PAX-2)

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: change_passenger_count
      reading: {requests: change_passenger_count}

  - customer: /new
  - customer: Can I add insurance to BAS1CX?
    reads: {requests: add_insurance}
    expect:
      state: idle
      verdict: refused
      rules: [INS-1]
      text: |-
        I am sorry, you cannot have added insurance for reservation BAS1CX. Insurance cannot be added after booking. (INS-1)

        If that does not look right, I can pass it to an agent. Shall I?
      unowed: add_insurance
      reading: {requests: add_insurance}
