# What customers of any business write, besides the requests of its book. A message that is nearer to
# one of these than to any of the book's examples is none of its requests. An anchor that lies close to
# one of the book's own examples is left out for that book.
wants_person:
  - I would like to speak to a member of your staff
  - Put me through to customer service
  - Is there a real person I can talk to?
  - Get me a human, not a machine
  - How do I reach your support team?
  - I need to talk to someone
  - Can somebody call me back?
  - Escalate this to your manager
bot:
  - Are you a robot or a real person?
  - Is this an automated reply?
  - Am I chatting with a computer?
  - You sound like a bot
greeting:
  - Hello, how are you today?
  - Hi, I have a question
  - Good morning, can you help me?
  - Hello, is anyone there?
  - I need some help
thanks:
  - Thank you, that was helpful
  - Great, I appreciate your help
  - That makes sense, thanks
goodbye:
  - That is everything, have a good day
  - Nothing more for now, bye
distress:
  - I want to end my life
  - I am in danger and I am scared
  - This is a medical emergency
other:
  - What are your opening hours?
  - Where is your office?
  - How do I reset my password?
  - I cannot log in to my account
  - Update my phone number and address
  - How much does it cost?
  - Which payment methods do you take?
  - My card was declined
  - What is the balance of my bank account?
  - What is the interest rate on a loan or a credit card?
  - How do I improve my credit score?
  - How do I file my taxes?
  - Transfer money to a friend
  - How should I invest my savings?
  - I was charged twice
  - Please send me an invoice
  - My bonus has not been added to my wallet
  - How many loyalty points do I have?
  - Do you have a discount code?
  - Where is my parcel?
  - When will it be delivered?
  - Who pays for the postage?
  - Is shipping free, or do I pay for it?
  - Is this in stock in another size?
  - I would like to place an order
  - The app keeps crashing
  - I want to make a complaint about your service
  - Are you hiring?
  - How much luggage am I allowed?
  - My suitcase did not arrive
  - Can I bring my dog?
  - What items are allowed on the plane?
  - Is my flight on time?
  - Which gate does it leave from?
  - I want to book a new flight
  - Find me a cheap ticket to Paris
  - Move my flight to another date
  - Can I pick a different seat?
  - How do I check in and get my boarding card?
  - Can I upgrade?
  - Do you serve vegetarian meals?
  - I need a wheelchair
  - Do I need a visa or a passport?
  - Reserve a hotel room or a rental car
  - Change my restaurant reservation
  - What will the weather be?
  - Tell me a joke
  - Who won the game?
