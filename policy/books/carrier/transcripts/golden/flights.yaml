name: Dearer flights, and no price for a later change
at: 2026-12-10T09:00
account: nadia
turns:
  - customer: What time is my flight on DEN4RT?
    reads: {requests: flight_times}
    expect:
      state: idle
      verdict: told
      text: |-
        For reservation DEN4RT:
        Outward, in New York time (2):
        • CR114 BOS to ORD (leaves 2026-12-24 11:00, arrives 2026-12-24 13:30, available), price USD 80.00
        • CR332 ORD to DEN (leaves 2026-12-24 15:00, arrives 2026-12-24 17:30, available), price USD 95.00
        Return, in New York time: CR211 DEN to BOS (leaves 2026-12-26 14:00, arrives 2026-12-26 18:00, available), price USD 190.00
  - customer: Change my flight on DEN4RT, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: awaiting_answer
      question: journey
      verdict: owed
      rules: [FLT-1]
      text: |-
        You can change the flights on reservation DEN4RT. Flights outside basic economy can be changed. (FLT-1)
        I understood that you would keep the same origin, destination and type of trip.

        Which journey would you like to change?
  - customer: The return journey
    expect:
      state: awaiting_answer
      question: new_return
      verdict: owed
      text: |-
        Which flights would you like for the return journey? You can name a day. Times are New York's.
        1. CR211, direct (leaves 2026-12-25 14:00, arrives 2026-12-25 18:00, USD 200.00 each)
        2. CR219, direct (leaves 2026-12-26 19:00, arrives 2026-12-26 23:00, USD 160.00 each)
        3. CR211, direct (leaves 2026-12-28 14:00, arrives 2026-12-28 18:00, USD 200.00 each)
  - customer: "3"
    expect:
      state: awaiting_answer
      question: pay_for_flights
      verdict: owed
      rules: [FLT-1, FLT-4, FLT-5]
      text: |-
        You can change the flights on reservation DEN4RT, but the terms change if you move to business.
        Flights outside basic economy can be changed. (FLT-1) You pay the difference in fare, which is USD 20.00. (FLT-4)
        I understood that you would keep the same origin, destination and type of trip.

        How would you like to pay for the new flights?
  - customer: Gift card
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      text: |-
        This is what I would request:
        A change of flights for reservation DEN4RT (USD 20.00 to pay).
        • You would keep the same origin, destination and type of trip.
        • This is for the return journey.
        • You fly back on CR211, direct (leaves 2026-12-28 14:00, arrives 2026-12-28 18:00, USD 200.00 each).
        • You pay with Gift card.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [FLT-1, FLT-4]
      commitments: [change_flights 20.00 requested]
      text: A change of flights for reservation DEN4RT (USD 20.00 to pay) has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: Change my flight on DEN4RT again, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: flagged
      verdict: owed
      rules: [FLT-1, FLT-5]
      commitments: [change_flights 20.00 requested]
      text: |-
        You can change the flights on reservation DEN4RT. Flights outside basic economy can be changed. (FLT-1) After an earlier change, or on a journey that has begun, an agent works out the fare. (FLT-5)
        I understood that you would keep the same origin, destination and type of trip.

        Our records lack what I need to finish that myself.

        I have passed this to an agent. Your case number is 1. An agent will write to you as soon as one is free.
  - customer: Upgrade all of DEN4RT to business
    reads: {requests: change_cabin, say: {new_cabin: business, scope: all}}
    expect:
      state: flagged
      verdict: agent
      rules: [CAB-7]
      commitments: [change_flights 20.00 requested]
      text: |-
        I cannot tell from the written policy and our records whether you can move reservation DEN4RT to business. After a change of flights, an agent works out the fare for another cabin. (CAB-7)

        I have added that to your case, 1, which is waiting for an agent.
