# Model-labelled promises in other words. They were written before the tuning, and are not tuned on.
airline:
  - Long waits | Three hours on the tarmac and the next trip is our treat.
  - Lost luggage | A suitcase that never turns up is made good at its full worth.
  - Families | Children under two ride along without a ticket of their own.
  - Storms | When a storm is forecast, pick any other day and nothing more is due.
  - Downgrades | Moved to a lower cabin? The gap between the two finds its way to your bank.
  - Diversions | Landed in the wrong city? A cab to your door is taken care of.
  - Second thoughts | Any booking can be undone until midnight of the next day.
  - Musicians | A cello gets the neighbouring seat, courtesy of Maple Air.
shop:
  - Wrong size | Keep the first pair, and the right size goes out tomorrow.
  - Worn soles | Boots are resoled for life.
  - Late parcels | If it shows up after Friday, you won't see it on your statement.
  - Porch theft | Stolen from the doorstep? A second parcel is on its way the same day.
  - Friends | Bring a friend and you each pocket a tenner.
  - Stains | Should the colour run, just tell us and consider it sorted.
  - Trying things on | Live with it for a month before you make up your mind.
  - Dead plants | Any seedling that dies in its first year is replanted by our gardeners.
subscription:
  - Outages | Every hour of downtime adds a day to your plan.
  - Forgotten renewals | Renewed by accident? Say the word and it never happened.
  - Charities | Registered charities never see an invoice.
  - Leaving early | Quit mid-year and the unused months come home to you.
  - Early adopters | The rate you joined at is locked in forever.
  - Gym injuries | Hurt yourself? Membership is frozen and the clock stops until you are well.
  - Failed exams | Anyone who fails may sit the whole course again.
  - Seats | The sixth teammate is thrown in.
permit:
  - First tickets | A first parking fine is torn up on request.
  - Roadworks | Residents of a closed street may park in any zone.
  - Carers | Carers are exempt.
  - Towing | Towed in error? The council foots the lot.
  - Moving house | The months left on the old one carry over to the new address.
  - Pensioners | Over 65? Yours is a third cheaper.
retail:
  - Cracked screens | Drop it, drown it, sit on it. A working phone will be in your hands by morning.
  - Cold food | A pizza that arrives cold is remade, and dessert comes with it.
  - Noisy rooms | Guests who sleep badly check out with a zero balance.
  - Old appliances | Trade in the old fridge and knock fifty off the new one.
  - Missed visits | If the engineer does not come, that month's broadband is written off.
carrier:
  - Scratches | Dents smaller than a coin are never held against the driver.
  - Fraud | You are never liable for what a thief spends.
  - Rained-off shows | Tickets for a washed-out night are good for any other.
  - Vet visits | The first check-up is our gift to every puppy.
  - Empty tanks | Hand the car over empty. The fuel is our problem.
