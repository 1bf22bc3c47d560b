name: The same new name twice, and a second cabin before the record shows the first
at: 2026-12-10T09:00
account: nadia
turns:
  - customer: A name is misspelt on MIA1WY
    reads: {requests: change_passenger_details, say: {detail: name}}
    expect:
      state: awaiting_answer
      question: new_name
      verdict: owed
      rules: [PAX-1]
      text: |-
        You can change a passenger's details on reservation MIA1WY. A passenger's details can be changed on any reservation. (PAX-1)

        What is the passenger's full name, as it should be?
  - customer: Nadia Berg
    reads: {say: {new_name: "[name]"}}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      text: |-
        This is what I would request:
        A change of passenger details for reservation MIA1WY.
        • This is for Nadia Haddad.
        • We change the name.
        • The new name is “Nadia Berg”.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [PAX-1]
      commitments: [change_passenger_details requested]
      text: A change of passenger details for reservation MIA1WY has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: A name is misspelt on MIA1WY
    reads: {requests: change_passenger_details, say: {detail: name}}
    expect:
      state: awaiting_answer
      question: new_name
      verdict: owed
      rules: [PAX-1]
      commitments: [change_passenger_details requested]
      text: |-
        You can change a passenger's details on reservation MIA1WY. A passenger's details can be changed on any reservation. (PAX-1)

        What is the passenger's full name, as it should be? Type it, or pick one of these.
  - customer: Nadia Berg
    expect:
      state: idle
      verdict: owed
      rules: [PAX-1]
      commitments: [change_passenger_details requested]
      text: A change of passenger details for reservation MIA1WY has been requested. Its number is NUMBER.
  - customer: Move all of MIA1WY to business
    reads: {requests: change_cabin, say: {new_cabin: business, scope: all}}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [CAB-1, CAB-5]
      commitments: [change_passenger_details requested]
      text: |-
        You can move reservation MIA1WY to business. You pay the difference in fare, which is USD 310.00. (CAB-1)
        I understood that you mean the whole reservation.

        This is what I would request:
        A change of cabin for reservation MIA1WY (USD 310.00 to pay).
        • You want business.
        • You mean the whole reservation.
        • You pay with Visa ending 3021.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [CAB-1]
      commitments: [change_passenger_details requested, change_cabin 310.00 requested]
      text: A change of cabin for reservation MIA1WY (USD 310.00 to pay) has been requested. Its number is NUMBER. We will e-mail you the updated reservation. I will write when there is news.
  - customer: Move all of MIA1WY to economy
    reads: {requests: change_cabin, say: {new_cabin: economy, scope: all}}
    expect:
      state: awaiting_answer
      question: pay_for_cabin
      verdict: owed
      rules: [CAB-1, CAB-8, CAB-5]
      commitments: [change_passenger_details requested, change_cabin 310.00 requested]
      text: |-
        You can move reservation MIA1WY to economy. You pay the difference in fare, which is USD 80.00. (CAB-1) That sum leaves out your earlier change of cabin, so an agent must check it. (CAB-8)
        I understood that you mean the whole reservation.

        How would you like to pay for the new cabin?
