name: A passenger's name and date of birth, a paid bag, and a new booking
at: 2026-12-10T09:00
account: nadia
turns:
  - customer: Show my reservation DEN4RT
    reads: {requests: itinerary}
    expect:
      state: idle
      verdict: told
      text: |-
        For reservation DEN4RT:
        Outward (2):
        • CR114 BOS to ORD (leaves 2026-12-24 11:00, arrives 2026-12-24 13:30, available), price USD 80.00
        • CR332 ORD to DEN (leaves 2026-12-24 15:00, arrives 2026-12-24 17:30, available), price USD 95.00
        Return: CR211 DEN to BOS (leaves 2026-12-26 14:00, arrives 2026-12-26 18:00, available), price USD 190.00
        Cabin: economy
        Passengers (2):
        • Nadia Haddad
        • Tomas Berg
        Checked bags: 1
        Insured: yes
        Paid: USD 730.00
  - customer: A name is misspelt on DEN4RT
    reads: {requests: change_passenger_details, say: {detail: name}}
    expect:
      state: awaiting_answer
      question: traveller
      verdict: owed
      rules: [PAX-1]
      text: |-
        You can change a passenger's details on reservation DEN4RT. A passenger's details can be changed on any reservation. (PAX-1)

        Which passenger is this for?
  - customer: Tomas Berg
    expect:
      state: awaiting_answer
      question: new_name
      verdict: owed
      text: What is the passenger's full name, as it should be?
  - customer: Thomas Berg
    reads: {say: {new_name: "[name]"}}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      text: |-
        This is what I would request:
        A change of passenger details for reservation DEN4RT.
        • This is for Tomas Berg.
        • We change the name.
        • The new name is “Thomas Berg”.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [PAX-1]
      commitments: [change_passenger_details requested]
      text: A change of passenger details for reservation DEN4RT has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: Correct the date of birth on MIA1WY
    reads: {requests: change_passenger_details, say: {detail: birth}}
    expect:
      state: awaiting_answer
      question: new_birth_date
      verdict: owed
      rules: [PAX-1]
      commitments: [change_passenger_details requested]
      text: |-
        You can change a passenger's details on reservation MIA1WY. A passenger's details can be changed on any reservation. (PAX-1)

        What is the passenger's date of birth? Please write it as in "April 25, 1990".
  - customer: June 6, 1970
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      commitments: [change_passenger_details requested]
      text: |-
        This is what I would request:
        A change of passenger details for reservation MIA1WY.
        • This is for Nadia Haddad.
        • We change the date of birth.
        • The date of birth is June 6, 1970.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [PAX-1]
      commitments: [change_passenger_details requested, change_passenger_details requested]
      text: A change of passenger details for reservation MIA1WY has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: Make it 7 bags in total on DEN4RT
    reads: {requests: set_bags, say: {total_bags: 7}}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [BAG-2]
      commitments: [change_passenger_details requested, change_passenger_details requested]
      text: |-
        You can change the checked bags on reservation DEN4RT to 7, but the terms change if you move to business.
        The charge for the added bags is USD 150.00. (BAG-2)

        This is what I would request:
        A change of checked bags for reservation DEN4RT (USD 150.00 to pay).
        • You want 7 in total.
        • You pay with Visa ending 3021.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [BAG-2]
      commitments: [change_passenger_details requested, change_passenger_details requested, set_bags 150.00 requested]
      text: A change of checked bags for reservation DEN4RT (USD 150.00 to pay) has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: What is the balance on my gift card?
    reads: {requests: ways_of_payment}
    expect:
      state: idle
      verdict: told
      commitments: [change_passenger_details requested, change_passenger_details requested, set_bags 150.00 requested]
      text: |-
        For your account:
        Ways of payment (3):
        • Visa ending 3021
        • Gift card, balance USD 100.00
        • Travel certificate, balance USD 250.00
  - customer: I would like to book a flight
    reads: {requests: book}
    expect:
      state: flagged
      verdict: agent
      rules: [NEW-1]
      commitments: [change_passenger_details requested, change_passenger_details requested, set_bags 150.00 requested]
      text: |-
        I cannot tell from the written policy and our records whether you can have a new booking. New bookings are made by an agent. (NEW-1)

        I have passed this to an agent. Your case number is 1. An agent will write to you as soon as one is free.
