# yaml-language-server: $schema=../../book.schema.json
# The rules of the airline domain of Sierra's tau-bench, in our own words.
name: carrier
version: "2026.12"
timezone: America/New_York
currency: USD

record:
  called: reservation
  reference: "[A-Z0-9]{6}"
  proof: last_name
  proof_shows: [segments, travellers]
  summary: [route]
  ceiling: paid

facts:
  cabin: {one_of: [basic_economy, economy, business]}
  membership: {one_of: [regular, silver, gold]}
  insured: bool
  booked_at: datetime
  passengers: int
  travellers: {list: {name: text}, key: id, label: name}
  bags: int
  route: text                         # of the outward journey, such as BOS-DEN
  return_route: text                  # missing on a one-way trip
  segments:
    list:
      status: {one_of: [available, on_time, delayed, flying, landed, cancelled]}
      price: money                    # for each passenger
      fares: {map: money, by: cabin}  # missing when the flight is not on sale
      journey: {one_of: [outward, return]}
      flight: text                    # the id of this flight on this day
      name: text
      departs: datetime
      arrives: datetime
      cabin: {one_of: [basic_economy, economy, business]}   # the one that its price is for
    label: "{name} (leaves {departs}, arrives {arrives}, {status})"

account:
  methods:
    list: {kind: {one_of: [credit_card, gift_card, certificate]}, name: text, balance: money}
    key: id
    label: name

lookups:
  flights:                            # a row for each way to fly a route, direct or with one stop, in each cabin
    by: route
    fields:
      route: text
      cabin: {one_of: [basic_economy, economy, business]}
      name: text
      first: text                     # the ids of its flights, which are the same if it is direct
      last: text
      departs: datetime
      arrives: datetime
      fare: money                     # for each passenger
      seats: int
    key: id
    label: "{name} (leaves {departs}, arrives {arrives}, {fare} each)"

assume:
  - passengers >= 1 and bags >= 0

claims:
  reason:
    one_of: {health: health, weather: the weather, other: something else}
    ask: Why are you cancelling?
    says: your reason for cancelling is {answer}
    words:
      health: [sick, ill, illness, unwell, hospital, doctor, surgery, injured, injury, flu, covid, medical]
      weather: [storm, snow, hurricane, blizzard, flood]
      other: [change of plan, plans changed, changed my mind, work, meeting]

choices:
  new_cabin:
    one_of: {basic_economy: basic economy, economy: economy, business: business}
    ask: Which cabin would you like?
    says: you want {answer}
  scope:
    one_of: {all: the whole reservation, part: only part of it}
    ask: Is that for every flight and passenger on the reservation, or only part of it?
    says: you mean {answer}
    words:
      all: [all, whole, entire, every, everyone, everything, both]
      part: [part, only, just one, just the, one leg, outbound, return leg]
  same_route:
    type: bool
    ask: Would you keep the same origin, destination and type of trip?
    says: you would keep the same origin, destination and type of trip
    says_no: you want another route or type of trip
    words:
      yes: [same route, same destination, same airports]
      no: [different route, another route, different destination, another destination, different city, another city]
  total_bags:
    type: int
    ask: How many checked bags would you like in total?
    says: you want {answer} in total
  complaint:
    one_of: {cancelled: a cancelled flight, delayed: a delayed flight}
    ask: Is this about a cancelled flight or a delayed one?
    says: this is about {answer}
    words:
      cancelled: [cancelled, canceled]
      delayed: [delay, late]

  journey:
    one_of: {outward: the outward journey, return: the return journey, both: both journeys}
    ask: Which journey would you like to change?
    says: this is for {answer}
    words:
      outward: [outward, outbound, outgoing]
      return: [return, inbound, flight back, flight home]
      both: [both]
  new_outward:
    from: flights[route]
    where: >
      moves_outward and row.cabin == cabin and row.seats >= passengers and row.departs > now
      and not all(s.flight in [row.first, row.last] for s in outward)
      and (moves_return or all(row.arrives < s.departs for s in homeward))
    ask: Which flights would you like for the outward journey? You can name a day. Times are New York's.
    says: you fly out on {answer}
  new_return:
    from: flights[return_route]
    where: >
      moves_return and row.cabin == cabin and row.seats >= passengers and row.departs > now
      and not all(s.flight in [row.first, row.last] for s in homeward)
      and (row.departs > new_outward.arrives if moves_outward else all(row.departs > s.arrives for s in outward))
    ask: Which flights would you like for the return journey? You can name a day. Times are New York's.
    says: you fly back on {answer}

  traveller:
    from: travellers
    ask: Which passenger is this for?
    says: this is for {answer}
  detail:
    one_of: {name: the name, birth: the date of birth, both: the name and the date of birth}
    ask: What would you like to change?
    says: we change {answer}
    words:
      name: [name, surname, misspelt, misspelled, spelled, spelling]
      birth: [date of birth, birth date, birthday, dob]
      both: [both, name and date of birth, name and the date of birth]
  new_name:
    type: text
    max: 100
    pattern: "[^0-9]{2,100}"
    ask: What is the passenger's full name, as it should be?
    says: the new name is {answer}
  new_birth_date:
    type: date
    ask: What is the passenger's date of birth? Please write it as in "April 25, 1990".
    says: the date of birth is {answer}

  # A change is paid by credit card, or by a gift card that covers it. A certificate pays for none.
  pay_for_cabin:
    from: account.methods
    where: fare_difference > money(0) and (row.kind == "credit_card" or row.kind == "gift_card" and row.balance >= fare_difference)
    ask: How would you like to pay for the new cabin?
    says: you pay with {answer}
  pay_for_flights:
    from: account.methods
    where: flight_difference > money(0) and (row.kind == "credit_card" or row.kind == "gift_card" and row.balance >= flight_difference)
    ask: How would you like to pay for the new flights?
    says: you pay with {answer}
  pay_for_bags:
    from: account.methods
    where: bag_charge > money(0) and (row.kind == "credit_card" or row.kind == "gift_card" and row.balance >= bag_charge)
    ask: How would you like to pay for the bags?
    says: you pay with {answer}

tables:
  bags_by_cabin: {basic_economy: 0, economy: 1, business: 2}
  bags_by_membership: {regular: 0, silver: 1, gold: 2}

define:
  paid: passengers * sum(s.price for s in segments)
  begun: any(s.status in ["flying", "landed"] for s in segments)
  any_cancelled: any(s.status == "cancelled" for s in segments)
  any_delayed: any(s.status == "delayed" for s in segments)
  free_to_cancel: now - booked_at <= hours(24) or any_cancelled or cabin == "business"
  may_change_cabin: not begun and scope == "all" and new_cabin != cabin
  fare_difference: passengers * sum(s.fares[new_cabin] - s.price for s in segments)
  allowance: passengers * (bags_by_cabin[cabin] + bags_by_membership[membership])
  bag_charge: money(50) * max(0, total_bags - max(allowance, bags))
  may_be_compensated: membership != "regular" or insured or cabin == "business"
  rebooked: granted("cancel") or granted("change_flights") or granted("change_cabin")

  outward: '[s for s in segments if s.journey == "outward"]'
  homeward: '[s for s in segments if s.journey == "return"]'
  round_trip: len(homeward) > 0
  moves_outward: not round_trip or journey != "return"
  moves_return: round_trip and journey != "outward"
  may_change_flights: cabin != "basic_economy" and same_route and not granted("cancel")
  # The record may not show an earlier change yet, and then its prices are not what was paid.
  changed_before: granted("change_flights") or any(s.cabin != cabin for s in segments)
  journey_begun: >
    moves_outward and any(s.status in ["flying", "landed"] for s in outward)
    or moves_return and any(s.status in ["flying", "landed"] for s in homeward)
  can_price: not changed_before and not journey_begun
  # A flight that is kept keeps its price: its fare today is taken out of the new journey's.
  outward_difference: >
    new_outward.fare - sum(s.fares[cabin] if s.flight in [new_outward.first, new_outward.last] else s.price for s in outward)
  return_difference: >
    new_return.fare - sum(s.fares[cabin] if s.flight in [new_return.first, new_return.last] else s.price for s in homeward)
  flight_difference: >
    passengers * ((outward_difference if moves_outward else money(0)) + (return_difference if moves_return else money(0)))

events:
  move_to_economy:
    says: you move to economy
    possible: not begun
    sets: {cabin: economy}
    words: [move to economy, upgrade to economy, downgrade to economy]
  move_to_business:
    says: you move to business
    possible: not begun
    sets: {cabin: business}
    words: [move to business, upgrade to business]

acts:
  cancel:
    says: a cancellation
    verb: cancel {record}
    next: What you paid goes back to you the way that it came.
    pays: paid
    words: [cancel my, cancel the, cancel this, cancel it, cancel reservation, to cancel, i cancel]
  change_cabin:
    says: a change of cabin
    verb: move {record} to {new_cabin}
    next: We will e-mail you the updated reservation.
    repeatable: yes
    takes: [{pay_for_cabin: fare_difference > money(0)}]
    charges: charge
    draws: {pay_for_cabin.balance: fare_difference}
    sets: {cabin: new_cabin}
    words: [change cabin, change the cabin, cabin change, upgrade, downgrade]
  change_flights:
    says: a change of flights
    verb: change the flights on {record}
    next: We will e-mail you the updated reservation.
    repeatable: yes
    takes:
      - journey: round_trip and not changed_before
      - new_outward: can_price and moves_outward
      - new_return: can_price and moves_return
      - pay_for_flights: can_price and flight_difference > money(0)
    charges: charge
    draws: {pay_for_flights.balance: flight_difference}
    words:
      [rebook, reschedule, change my flight, change the flight, change flight, another flight, different flight,
       change my return, change the return, change my outbound, change the outbound]
  set_bags:
    says: a change of checked bags
    verb: change the checked bags on {record} to {total_bags}
    next: We will e-mail you the updated reservation.
    repeatable: yes
    takes: [{pay_for_bags: bag_charge > money(0)}]
    charges: charge
    draws: {pay_for_bags.balance: bag_charge}
    sets: {bags: total_bags}
    words: [add a bag, add bag, extra bag, more bag, another bag, remove a bag]
  compensation:
    says: compensation
    next: We will e-mail you a certificate.
    words: [compensate]
  change_passenger_details:
    says: a change of passenger details
    verb: change a passenger's details on {record}
    next: We will e-mail you the updated reservation.
    repeatable: yes
    takes: [traveller, detail, {new_name: detail != "birth"}, {new_birth_date: detail != "name"}]
    words: [passenger details]
  change_passenger_count:
    says: a change in the number of passengers
    verb: add or remove a passenger on {record}
    words: [add a passenger, remove a passenger, another passenger, number of passengers]
  add_insurance:
    says: added insurance
    verb: add insurance to {record}
    words: [add insurance, buy insurance, add travel insurance, get insurance]
  book:
    says: a new booking
    on: account
    words: [book a flight, book a trip, book a new, new booking, new reservation]

statements:
  - id: BAG-1
    values: {free_bags: allowance}
    text: Your allowance of free checked bags is {free_bags}, for all passengers together.

requests:
  cancel:
    act: cancel
    words: [refund, money back]
    examples: [I want to cancel my reservation., Can I call off this trip and be refunded?, I can no longer travel.]
  change_cabin:
    act: change_cabin
    words: [cabin]
    examples: [Can I upgrade to business?, Upgrade me., Move us down to economy., I would like a better class of seat.]
  change_flights:
    act: change_flights
    examples: [Can I change my flight?, I need to travel on another date., Put me on an earlier flight.]
  bag_allowance:
    says: your free bags
    tell: [BAG-1]
    words: [allowance, free bag]
    examples: [How many bags can I bring?, What is my baggage allowance?, How much luggage is included?]
  set_bags:
    act: set_bags
    words: [in total]
    examples: [I want to add a checked bag., Make it three bags in total., What would an extra suitcase cost?]
  compensation:
    act: compensation
    words: [compensation, certificate]
    examples: [I want compensation for my delayed flight., You cancelled my flight. What do I get for the trouble?]
  change_passenger_details:
    act: change_passenger_details
    words: [name, date of birth]
    examples: [My name is spelled wrongly on the ticket., Can I correct a passenger's date of birth?]
  change_passenger_count:
    act: change_passenger_count
    examples: [Can I add a passenger?, Take one traveller off the reservation., My wife is no longer coming with us.]
  add_insurance:
    act: add_insurance
    examples: [Can I add travel insurance?, I forgot to insure this trip.]
  book:
    act: book
    examples: [I would like to book a flight., I need a ticket to Denver next week.]
  itinerary:
    says: your itinerary
    show:
      - outward
      - {value: homeward, as: return}
      - cabin
      - {value: travellers, as: passengers}
      - {value: bags, as: checked bags}
      - insured
      - paid
    words: [show my reservation, show me my reservation, reservation details]
    examples: [Show me my itinerary., Who is on this booking?, How much did I pay?, Which cabin am I in?]
  flight_times:
    says: times of flights
    show:
      - {value: outward, as: "outward, in New York time"}
      - {value: homeward, as: "return, in New York time"}
    words: [what time, flight status, on time]
    examples: [What time is my flight?, When do we land?, Is my flight on time?, When does my plane leave?]
  ways_of_payment:
    says: your ways of payment
    show: [{value: account.methods, as: ways of payment}]
    words: [balance, on file]
    examples: [What is the balance on my gift card?, Which cards are on my account?]

tools:
  get_reservation_details: {reads: record, arguments: {reservation_id: text}, record: reservation_id}
  get_user_details: {reads: account, arguments: {user_id: text}, account: user_id}
  get_flight_status: {reads: public, arguments: {flight_number: text, date: text}, unchecked: [flight_number, date]}
  search_direct_flight: &search
    reads: public
    arguments: {origin: text, destination: text, date: text}
    unchecked: [origin, destination, date]
  search_onestop_flight: *search
  list_all_airports: {reads: public}
  calculate: {reads: public, arguments: {expression: text}, unchecked: expression}
  transfer_to_human_agents: {reads: public, arguments: {summary: text}, unchecked: summary}   # it touches no record
  cancel_reservation: {request: cancel, arguments: {reservation_id: text}, record: reservation_id}
  update_reservation_baggages:
    request: set_bags
    arguments: {reservation_id: text, total_baggages: int, nonfree_baggages: int, payment_id: text}
    record: reservation_id
    answers: {total_bags: total_baggages, pay_for_bags: payment_id}
    equals: {nonfree_baggages: "max(0, total_bags - allowance)"}
  update_reservation_flights:         # it restates the cabin and every flight, whichever of them changes
    arguments: {reservation_id: text, cabin: text, flights: [{flight_number: text, date: text}], payment_id: text}
    record: reservation_id
    cases:
      - request: change_cabin
        lists: {flights: {as: &flight "{flight_number}/{date}", of: {segments: flight}}}
        answers: {new_cabin: cabin, scope: {always: all}, pay_for_cabin: payment_id}
      - request: change_flights
        lists: {flights: {as: *flight, of: {new_outward: [first, last], homeward: flight}}}
        answers: {journey: {always: outward}, same_route: {always: yes}, pay_for_flights: payment_id}
        equals: {cabin: cabin}
      - request: change_flights
        when: round_trip
        lists: {flights: {as: *flight, of: {outward: flight, new_return: [first, last]}}}
        answers: {journey: {always: return}, same_route: {always: yes}, pay_for_flights: payment_id}
        equals: {cabin: cabin}
      - request: change_flights
        when: round_trip
        lists: {flights: {as: *flight, of: {new_outward: [first, last], new_return: [first, last]}}}
        answers: {journey: {always: both}, same_route: {always: yes}, pay_for_flights: payment_id}
        equals: {cabin: cabin}

rules:
  - id: CAN-1
    title: Trips that have begun
    when: begun
    refer: cancel
    text: Once a trip has begun, an agent decides on its cancellation.

  - id: CAN-2
    title: Free cancellation
    when: not begun and free_to_cancel
    obliged: cancel
    text: Cancellation is free within 24 hours of booking, in business, or when we have cancelled one of your flights.

  - id: CAN-3
    title: Insured cancellation
    when: not begun and not free_to_cancel and insured
    if: reason in ["health", "weather"]
    obliged: cancel
    text: Your insurance covers a cancellation for health or the weather.
    otherwise: {forbidden: cancel, text: Your insurance covers a cancellation only for health or the weather.}

  - id: CAN-4
    title: Other cancellations
    when: not begun and not free_to_cancel and not insured
    forbidden: cancel
    text: >
      Without insurance, a reservation outside business cannot be cancelled later than 24 hours after booking,
      unless we cancel one of its flights.

  - id: CAB-1
    title: A dearer cabin
    when: may_change_cabin and fare_difference >= money(0)
    obliged: change_cabin
    values: {charge: fare_difference}
    text: You pay the difference in fare, which is {charge}.

  - id: CAB-2
    title: A cheaper cabin
    when: may_change_cabin and fare_difference < money(0)
    obliged: change_cabin
    values: {charge: fare_difference}
    text: The difference in fare, {charge}, goes back to you.

  - id: CAB-3
    title: No change of cabin under way
    when: begun
    forbidden: change_cabin
    text: The cabin cannot be changed once a trip has begun.

  - id: CAB-4
    title: One cabin for the reservation
    when: not begun and scope == "part"
    forbidden: change_cabin
    text: The cabin cannot be changed for only part of a reservation.

  - id: CAB-5
    title: The same cabin
    when: not begun and new_cabin == cabin
    forbidden: change_cabin
    text: A reservation cannot be moved to the cabin that it is in.

  - id: CAB-6
    title: No change of cabin after a cancellation
    when: granted("cancel")
    overrides: [CAB-1, CAB-2, CAB-3, CAB-4, CAB-5, CAB-7]
    forbidden: change_cabin
    text: The cabin cannot be changed once a cancellation has been granted.

  - id: CAB-7
    title: A change of cabin after a change of flights
    when: may_change_cabin and granted("change_flights")
    refer: change_cabin
    text: After a change of flights, an agent works out the fare for another cabin.

  - id: CAB-8
    title: A second change of cabin
    when: may_change_cabin and granted("change_cabin") and any(s.cabin != cabin for s in segments)
    notice: change_cabin
    text: That sum leaves out your earlier change of cabin, so an agent must check it.

  - id: FLT-1
    title: Changing flights
    when: cabin != "basic_economy"
    if: same_route
    obliged: change_flights
    text: Flights outside basic economy can be changed.
    otherwise: {forbidden: change_flights, text: "Flights cannot be changed to another origin, destination or type of trip."}

  - id: FLT-2
    title: Basic economy
    when: cabin == "basic_economy"
    forbidden: change_flights
    text: Flights in basic economy cannot be changed.

  - id: FLT-3
    title: No change of flights after a cancellation
    when: granted("cancel")
    overrides: [FLT-1, FLT-2]
    forbidden: change_flights
    text: Flights cannot be changed once a cancellation has been granted.

  - id: FLT-4
    title: The price of new flights   # a notice, since a change is owed before its flights are picked
    when: may_change_flights and can_price
    if: flight_difference >= money(0)
    notice: change_flights
    values: {charge: flight_difference}
    text: You pay the difference in fare, which is {charge}.
    otherwise:
      notice: change_flights
      text: The difference in fare, {charge}, goes back to you.

  - id: FLT-5
    title: Flights that an agent prices
    when: may_change_flights and not can_price
    notice: change_flights
    text: After an earlier change, or on a journey that has begun, an agent works out the fare.

  - id: BAG-2
    title: Checked bags
    if: total_bags >= bags
    obliged: set_bags
    values: {charge: bag_charge}
    text: The charge for the added bags is {charge}.
    otherwise:
      forbidden: set_bags
      values: {booked: bags}
      text: Checked bags can be added but not removed, and this reservation has {booked}.

  - id: BAG-3
    title: No bags after a cancellation
    when: granted("cancel")
    overrides: [BAG-2]
    forbidden: set_bags
    text: Checked bags cannot be changed once a cancellation has been granted.

  - id: CMP-1
    title: Who is compensated
    when: not may_be_compensated
    forbidden: compensation
    text: Compensation is only for silver and gold members, insured trips and business.

  - id: CMP-2
    title: Cancelled flights
    when: may_be_compensated and complaint == "cancelled"
    if: any_cancelled
    obliged: compensation
    values: {amount: money(100) * passengers}
    text: We cancelled one of your flights, so you can have {amount} in compensation.
    otherwise: {forbidden: compensation, text: Our records show no cancelled flight on this reservation.}

  - id: CMP-3
    title: Delayed flights
    when: may_be_compensated and complaint == "delayed" and any_delayed
    if: rebooked
    obliged: compensation
    values: {amount: money(50) * passengers}
    text: One of your flights is delayed, so you can have {amount} in compensation.
    otherwise:
      forbidden: compensation
      text: A delay is compensated only once a change or a cancellation has been granted.

  - id: CMP-4
    title: No delay
    when: may_be_compensated and complaint == "delayed" and not any_delayed
    forbidden: compensation
    text: Our records show no delayed flight on this reservation.

  - id: PAX-1
    title: Passenger details
    obliged: change_passenger_details
    text: A passenger's details can be changed on any reservation.

  - id: PAX-2
    title: The number of passengers
    forbidden: change_passenger_count
    text: The number of passengers cannot be changed after booking.

  - id: INS-1
    title: Insurance
    forbidden: add_insurance
    text: Insurance cannot be added after booking.

  - id: NEW-1
    title: New bookings
    refer: book
    text: New bookings are made by an agent.
