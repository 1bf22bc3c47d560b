% The airline book's obligations and prohibitions. Grounded once for each act; the facts are assumptions.
{ refundable; boarded; flown; missed; cancelled_by_airline; bereavement; granted }.

ahead :- not flown, not missed, not cancelled_by_airline.
unused :- refundable, not flown, not missed.

says(obliged, refund, "REF-1") :- unused.
says(forbidden, refund, "REF-2") :- not refundable, ahead.
says(obliged, travel_credit, "REF-2") :- not refundable, ahead.
says(obliged, refund, "REF-3") :- cancelled_by_airline.
says(forbidden, (refund; travel_credit), "REF-4") :- flown.
says(forbidden, refund, "REF-5") :- refundable, missed.
says(obliged, travel_credit, "REF-5") :- refundable, missed.
says(forbidden, (refund; travel_credit), "REF-6") :- not refundable, missed.
says(forbidden, travel_credit, "CRD-1") :- unused.
says(forbidden, travel_credit, "CRD-1") :- cancelled_by_airline.
says(obliged, bereavement_fare, "BRV-1") :- ahead, bereavement.
says(forbidden, bereavement_fare, "BRV-1") :- ahead, not bereavement.
says(forbidden, bereavement_fare, "BRV-2") :- not ahead.

holds(Norm, Rule) :- says(Norm, act, Rule), not granted.
holds(forbidden, "ONE-1") :- granted.
#show holds/2.
