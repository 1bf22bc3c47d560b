name: Cheaper flights pay the difference back, and a cancellation does not pay it again
at: 2026-12-10T09:00
account: nadia
turns:
  - customer: Change my flight on MIA7DL, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: awaiting_answer
      question: new_outward
      verdict: owed
      rules: [FLT-1]
      text: |-
        You can change the flights on reservation MIA7DL. Flights outside basic economy can be changed. (FLT-1)
        I understood that you would keep the same origin, destination and type of trip.

        Which flights would you like for the outward journey? You can name a day. Times are New York's.
        1. CR500, direct (leaves 2026-12-11 09:30, arrives 2026-12-11 13:00, USD 380.00 each)
        2. CR500, direct (leaves 2026-12-12 09:30, arrives 2026-12-12 13:00, USD 380.00 each)
        3. CR500, direct (leaves 2026-12-31 09:30, arrives 2026-12-31 13:00, USD 380.00 each)
        4. CR500, direct (leaves 2027-01-01 09:30, arrives 2027-01-01 13:00, USD 380.00 each)
  - customer: "1"
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [FLT-1, FLT-4, FLT-5]
      text: |-
        You can change the flights on reservation MIA7DL, but the terms change if you move to economy.
        Flights outside basic economy can be changed. (FLT-1) The difference in fare, USD 20.00, goes back to you. (FLT-4)
        I understood that you would keep the same origin, destination and type of trip.

        This is what I would request:
        A change of flights for reservation MIA7DL (USD 20.00 back to you).
        • You would keep the same origin, destination and type of trip.
        • You fly out on CR500, direct (leaves 2026-12-11 09:30, arrives 2026-12-11 13:00, USD 380.00 each).
        Shall I request that?
  - customer: "yes"
    lookups: {flights: {CR500/1/business: {fare: 390.00}}}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [FLT-1, FLT-4, FLT-5]
      text: |-
        Something has changed since I offered that, so I have not requested it. This is how it stands now.

        You can change the flights on reservation MIA7DL, but the terms change if you move to economy.
        Flights outside basic economy can be changed. (FLT-1) The difference in fare, USD 10.00, goes back to you. (FLT-4)
        I understood that you would keep the same origin, destination and type of trip.

        This is what I would request:
        A change of flights for reservation MIA7DL (USD 10.00 back to you).
        • You would keep the same origin, destination and type of trip.
        • You fly out on CR500, direct (leaves 2026-12-11 09:30, arrives 2026-12-11 13:00, USD 390.00 each).
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [FLT-1, FLT-4]
      commitments: [change_flights 10.00 requested]
      text: A change of flights for reservation MIA7DL (USD 10.00 back to you) has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: Cancel MIA7DL
    reads: {requests: cancel}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [CAN-2, CAN-4]
      commitments: [change_flights 10.00 requested]
      text: |-
        Until you move to economy, you can cancel reservation MIA7DL. After that you cannot.
        Cancellation is free within 24 hours of booking, in business, or when we have cancelled one of your flights. (CAN-2)

        Afterwards you could no longer have a change of cabin, a change of flights, or a change of checked bags for reservation MIA7DL. Shall I request a cancellation for reservation MIA7DL?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [CAN-2]
      commitments: [change_flights 10.00 requested, cancel unapproved]
      text: A cancellation for reservation MIA7DL has been requested. Its number is NUMBER. An agent must first approve it. I will write when there is news.
  - customer: Change my flight on MIA7DL, same route
    reads: {requests: change_flights, say: {same_route: yes}}
    expect:
      state: idle
      verdict: refused
      rules: [FLT-3, FLT-1, FLT-4]
      commitments: [change_flights 10.00 requested, cancel unapproved]
      text: |-
        I am sorry, you cannot change the flights on reservation MIA7DL. Flights cannot be changed once a cancellation has been granted. (FLT-3)
        I understood that you would keep the same origin, destination and type of trip.

        A change of flights for reservation MIA7DL (USD 10.00 back to you) has been requested. Its number is NUMBER.
  - customer: Make it 7 bags in total on MIA7DL
    reads: {requests: set_bags, say: {total_bags: 7}}
    expect:
      state: idle
      verdict: refused
      rules: [BAG-3]
      commitments: [change_flights 10.00 requested, cancel unapproved]
      text: |-
        I am sorry, you cannot change the checked bags on reservation MIA7DL to 7. Checked bags cannot be changed once a cancellation has been granted. (BAG-3)

        If that looks wrong, shall I pass it to an agent?
