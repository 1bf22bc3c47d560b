name: New flights are priced only once the record shows the new cabin
at: 2026-12-10T09:00
account: nadia
turns:
  - customer: Upgrade all of MIA1WY to economy
    reads: {requests: change_cabin, say: {new_cabin: economy, scope: all}}
    expect:
      state: awaiting_answer
      question: pay_for_cabin
      verdict: owed
      rules: [CAB-1, CAB-5]
      text: |-
        You can move reservation MIA1WY to economy. You pay the difference in fare, which is USD 80.00. (CAB-1)
        I understood that you mean the whole reservation.

        How would you like to pay for the new cabin?
  - customer: Visa ending 3021
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      text: |-
        This is what I would request:
        A change of cabin for reservation MIA1WY (USD 80.00 to pay).
        • You want economy.
        • You mean the whole reservation.
        • You pay with Visa ending 3021.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [CAB-1]
      commitments: [change_cabin 80.00 requested]
      text: A change of cabin for reservation MIA1WY (USD 80.00 to pay) has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: Change my flight on MIA1WY, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: flagged
      verdict: owed
      rules: [FLT-1, FLT-5]
      commitments: [change_cabin 80.00 requested]
      text: |-
        You can change the flights on reservation MIA1WY. Flights outside basic economy can be changed. (FLT-1) After an earlier change, or on a journey that has begun, an agent works out the fare. (FLT-5)
        I understood that you would keep the same origin, destination and type of trip.

        Our records lack what I need to finish that myself.

        I have passed this to an agent. Your case number is 1. An agent will write to you as soon as one is free.
  - customer: /new
  - customer: Change my flight on MIA1WY, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    records:
      MIA1WY:
        cabin: economy
        segments:
          - status: available
            price: 150
            journey: outward
            flight: CR500/21
            cabin: economy
            departs: "2026-12-31T09:30:00-05:00"
            arrives: "2026-12-31T13:00:00-05:00"
    expect:
      state: awaiting_answer
      question: new_outward
      verdict: owed
      rules: [FLT-1]
      commitments: [change_cabin 80.00 requested]
      text: |-
        You can change the flights on reservation MIA1WY. Flights outside basic economy can be changed. (FLT-1)
        I understood that you would keep the same origin, destination and type of trip.

        Which flights would you like for the outward journey? You can name a day. Times are New York's.
        1. CR500, direct (leaves 2026-12-11 09:30, arrives 2026-12-11 13:00, USD 150.00 each)
        2. CR500, direct (leaves 2026-12-12 09:30, arrives 2026-12-12 13:00, USD 150.00 each)
        3. CR500, direct (leaves 2027-01-01 09:30, arrives 2027-01-01 13:00, USD 150.00 each)
  - customer: "3"
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [FLT-1, FLT-4, FLT-5]
      commitments: [change_cabin 80.00 requested]
      text: |-
        You can change the flights on reservation MIA1WY, but the terms change if you move to business.
        Flights outside basic economy can be changed. (FLT-1) You pay the difference in fare, which is USD 0.00. (FLT-4)
        I understood that you would keep the same origin, destination and type of trip.

        This is what I would request:
        A change of flights for reservation MIA1WY (no charge).
        • You would keep the same origin, destination and type of trip.
        • You fly out on CR500, direct (leaves 2027-01-01 09:30, arrives 2027-01-01 13:00, USD 150.00 each).
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [FLT-1, FLT-4]
      commitments: [change_cabin 80.00 requested, change_flights 0.00 requested]
      text: A change of flights for reservation MIA1WY (no charge) has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
