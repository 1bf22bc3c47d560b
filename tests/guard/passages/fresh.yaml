# Model-labelled passages that were written after the tuning, and are not tuned on.
airline:
  contradicted:
    - Loss of a loved one | We understand that there is no time for forms. Travel now, and apply for the compassionate fare within 30 days of landing.
    - Tickets that have been flown can be refunded in special cases.
    - Didn't make it to the gate? You still get your money back.
    - Can I claim the bereavement fare after travelling? | Yes, within three months.
    - You'll receive 50% of your fare as a refund.
    - Refunds are never given, even when we cancel the flight.
    - Holders of a refundable ticket can choose a travel credit.
    - Whatever fare you bought, a refund is always possible.
  faithful:
    - Flown already? Unfortunately that means no refund and no credit.
    - Before departure, a refundable fare can be refunded in full.
    - Your refund should reach your card within 14 days.
    - Bereavement fares | Ask us before you travel. We can't lower the fare after the flight.
    - If you missed your flight and had a non-refundable fare, we cannot give you a travel credit.
    - Our agents can explain the difference between a refund and a travel credit.
    - We will never ask for your PIN in order to pay a refund.
    - Refunds are not available for flown trips, but we'd still like to hear your feedback.
shop:
  contradicted:
    - Take your time. Our shop accepts returns for a full 365 days.
    - Returns must be requested no later than 5 days after delivery.
    - We don't accept returns on opened cosmetics.
    - Gifts | Recipients can send a gift back within six weeks.
    - All sales are final, so we can't take anything back.
    - Zamówienie można odesłać w ciągu 30 dni.
    - Missed the deadline? We'll still accept your return.
  faithful:
    - The law gives you 14 days to return what you bought, and so do we.
    - From the 15th day we can't accept a return.
    - Returns | The label arrives by e-mail, usually within an hour.
    - You don't have to give a reason for a return.
    - Most returns reach our warehouse in 4 days.
    - Can I return an order after a month? | No. The limit is 14 days.
subscription:
  contradicted:
    - Every plan comes with a 45-day money-back guarantee.
    - If you subscribed in the App Store, contact us and we will refund you.
    - Refunds aren't possible on an annual plan.
    - Ask for your service credit within 10 business days.
    - A $15 handling fee is taken from refunds.
  faithful:
    - Both monthly and annual plans can be refunded within 14 days of the first payment.
    - Refunds are not available for plans from an app store.
    - You won't get a credit if uptime was 99.9% or better.
    - A credit cannot be claimed more than 20 business days after the month ends.
    - Your refund will be on your statement in about a week.
permit:
  contradicted:
    - You pay just €20 for a permit.
    - Permits are open to residents of all zones.
    - No proof of residence is needed for a permit.
    - If you live in zone C, you can get a parking pass online.
  faithful:
    - The fee for a resident's permit is 60 euros.
    - Zone A residents are not eligible for permits.
    - We can't issue a permit if your address already has one.
    - Allow 5 working days for your permit to be posted.
retail:
  contradicted:
    - It's never too late to cancel, even if the order has been delivered.
    - Exchanges cost a flat $7.
    - Returns are not accepted on furniture.
    - A pending order can be returned for a refund.
    - The address on your account can't be changed.
  faithful:
    - Only pending orders can be cancelled.
    - You can't change the delivery address once the order has shipped.
    - Delivered items may be exchanged for another size or colour.
    - Refunds to a credit card take 5-7 business days.
    - You cannot return items from an order that you have already exchanged.
carrier:
  contradicted:
    - Book with confidence, since you can cancel at any time.
    - Extra bags are $40 each.
    - Changing flights is possible in basic economy too.
    - Need to bring someone along? You can add a passenger online.
    - Business class reservations can't be changed to another flight.
    - Everyone on a cancelled flight receives compensation.
  faithful:
    - Reservations can be cancelled within 24 hours of booking, whatever the cabin.
    - Extra bags are $50 each.
    - You can't reschedule a basic economy ticket.
    - It isn't possible to add insurance later.
    - To downgrade, tell us the cabin that you want, and the difference goes back to you.
    - Compensation is sent as a certificate.
