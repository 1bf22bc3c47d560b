name: Changes of cabin, flights, bags and passengers
at: 2026-12-10T09:00
turns:
  - customer: Move all of ECO2PX to business
    reads: {requests: change_cabin, say: {new_cabin: business, scope: all}}
    expect:
      state: flagged
      verdict: owed
      rules: [CAB-1, CAB-5]
      text: |-
        You can move reservation ECO2PX to business. You pay the difference in fare, which is USD 920.00. (CAB-1)
        I understood that you mean the whole reservation.

        Our records lack what I need to finish that myself.

        I have passed this to an agent. Your case number is 1. An agent will write to you as soon as one is free.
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
        You can move reservation ECO2PX to basic economy. The difference in fare, USD 350.00, goes back to you. (CAB-2)
        I understood that you mean the whole reservation.

        Afterwards you could no longer have a change of flights for reservation ECO2PX.
        This is what I would request:
        A change of cabin for reservation ECO2PX (USD 350.00 back to you).
        • You want basic economy.
        • You mean the whole reservation.
        Shall I request that?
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
        I am sorry, you cannot move reservation AWAY77 to business. The cabin cannot be changed once a trip has begun. (CAB-3)
        I understood that you mean the whole reservation.

        If that looks wrong, shall I pass it to an agent?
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
        I am sorry, you cannot move reservation ECO2PX to business. The cabin cannot be changed for only part of a reservation. (CAB-4)
        I understood that you mean only part of it.

        If that looks wrong, shall I pass it to an agent?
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
        I am sorry, you cannot move reservation ECO2PX to economy. A reservation cannot be moved to the cabin that it is in. (CAB-5)
        I understood that you mean the whole reservation.

        If that looks wrong, shall I pass it to an agent?
      unowed: change_cabin
      reading: {requests: change_cabin, say: {new_cabin: economy, scope: all}}

  - customer: /new
  - customer: Change my flight on ECO2PX, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: flagged
      verdict: owed
      rules: [FLT-1]
      text: |-
        You can change the flights on reservation ECO2PX. Flights outside basic economy can be changed. (FLT-1)
        I understood that you would keep the same origin, destination and type of trip.

        Our records lack what I need to finish that myself.

        I have passed this to an agent. Your case number is 2. An agent will write to you as soon as one is free.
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
        I am sorry, you cannot change the flights on reservation ECO2PX. Flights cannot be changed to another origin, destination or type of trip. (FLT-1)
        I understood that you want another route or type of trip.

        If that looks wrong, shall I pass it to an agent?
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
        As things stand you cannot change the flights on reservation BAS1CX.
        Flights in basic economy cannot be changed. (FLT-2)
        I understood that you would keep the same origin, destination and type of trip.

        If that looks wrong, shall I pass it to an agent?
      unowed: change_flights
      reading: {requests: change_flights, say: {same_route: yes}}

  - customer: /new
  - customer: How many bags can I bring on ECO2PX?
    reads: {requests: bag_allowance}
    expect:
      state: idle
      verdict: told
      rules: [BAG-1]
      text: "For reservation ECO2PX: Your allowance of free checked bags is 4, for all passengers together. (BAG-1)"
      reading: {requests: bag_allowance}

  - customer: /new
  - customer: How many bags can I bring on BIZ9DL?
    reads: {requests: bag_allowance}
    expect:
      state: idle
      verdict: told
      rules: [BAG-1]
      text: "For reservation BIZ9DL: Your allowance of free checked bags is 12, for all passengers together. (BAG-1)"
      reading: {requests: bag_allowance}

  - customer: /new
  - customer: How many bags can I bring on BAS1CX?
    reads: {requests: bag_allowance}
    expect:
      state: idle
      verdict: told
      rules: [BAG-1]
      text: "For reservation BAS1CX: Your allowance of free checked bags is 0, for all passengers together. (BAG-1)"
      reading: {requests: bag_allowance}

  - customer: /new
  - customer: Make it 5 bags in total on ECO2PX
    reads: {requests: set_bags, say: {total_bags: 5}}
    expect:
      state: flagged
      verdict: owed
      rules: [BAG-2]
      text: |-
        You can change the checked bags on reservation ECO2PX to 5, but the terms change if you move to business.
        The charge for the added bags is USD 50.00. (BAG-2)

        Our records lack what I need to finish that myself.

        I have passed this to an agent. Your case number is 3. An agent will write to you as soon as one is free.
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
        You can change the checked bags on reservation BIZ9DL to 2. The charge for the added bags is USD 0.00. (BAG-2)

        This is what I would request:
        A change of checked bags for reservation BIZ9DL (no charge).
        • You want 2 in total.
        Shall I request that?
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
        I am sorry, you cannot change the checked bags on reservation BIZ9DL to 1. Checked bags can be added but not removed, and this reservation has 2. (BAG-2)

        If that looks wrong, shall I pass it to an agent?
      unowed: set_bags
      reading: {requests: set_bags, say: {total_bags: 1}}

  - customer: /new
  - customer: My name is misspelt on ECO2PX
    reads: {requests: change_passenger_details}
    expect:
      state: flagged
      verdict: owed
      rules: [PAX-1]
      text: |-
        You can change a passenger's details on reservation ECO2PX. A passenger's details can be changed on any reservation. (PAX-1)

        Our records lack what I need to finish that myself.

        I have passed this to an agent. Your case number is 4. An agent will write to you as soon as one is free.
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
        I am sorry, you cannot add or remove a passenger on reservation ECO2PX. The number of passengers cannot be changed after booking. (PAX-2)

        If that looks wrong, shall I pass it to an agent?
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
        I am sorry, you cannot add insurance to reservation BAS1CX. Insurance cannot be added after booking. (INS-1)

        If that looks wrong, shall I pass it to an agent?
      unowed: add_insurance
      reading: {requests: add_insurance}
