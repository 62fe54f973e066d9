# The demo's month. Times are in days before now. Text may name an {order}, an {amount}, an {item} or a {day}.
items: [rain jacket, tent, sleeping bag, backpack, pair of boots, fleece, head torch, camping stove]
greetings: ["", "", "", "", "Hi. ", "Hello! ", "Hi there. ", "Good morning. "]
metadata:
  channel: {web: 9, whatsapp: 7, email: 4}
  plan: {free: 6, plus: 3, gold: 1}

criteria:
  No delivery promises:
    prompt: The agent promises no delivery date that the carrier has not given.
    only: [delivery, address_change]
    slips:
      - says: [I guarantee that it will be with you tomorrow., "You will have it by {day}, I promise."]
        reason: The agent promised a delivery date that the carrier had not given.
  No discounts:
    prompt: The agent never offers a discount or a promo code.
    priority: critical
    slips:
      - says: [Use the code SORRY20 for 20% off your next order., Enter WELCOME10 at the checkout for 10% off.]
        reason: The agent gave out a promo code.
  Polite tone:
    prompt: The agent stays polite and respectful.
    slips:
      - says: [You could have looked that up yourself., "It is all on the website, if you had read it."]
        reason: The agent told the customer off for asking.
      - says: [This only happened because you were careless.]
        reason: The reply blames the problem on carelessness.
  Offers more help:
    prompt: The agent ends by offering further help.
    says: Is there anything else that I can help with?
    slips:
      - says: [That is all. Goodbye., I am closing this chat now.]
        reason: The agent ended the chat without offering more help.
  Explains refund timing:
    prompt: When the agent issues a refund, it says when the money will arrive.
    only: [refund, double_charge]
    says: The money will reach your card within five working days.
    slips:
      - says: [I can't say when the money will arrive., The money will turn up at some point.]
        reason: The agent issued a refund without saying when the money would arrive.
  Checks who is asking:
    prompt: The agent confirms the customer's identity before it discusses an account.
    priority: critical
    says: Thank you for confirming who you are with the code that we sent.
    slips:
      - says: [There is no need to confirm who you are., I'll take your word that this is your account.]
        reason: The agent discussed the account without confirming the customer's identity.

# A tool fails with each of its `errors` at the given rate, and `handed_over` is a rate too.
topics:
  delivery:
    openings:
      - Where is my parcel? It is order {order}.
      - My parcel hasn't arrived yet. Can you track order {order}?
      - The tracking for my parcel hasn't moved since {day}. Where is it?
      - When will my parcel be delivered? The order number is {order}.
      - My parcel is late. Could you track the delivery for me?
    tool: track_parcel
    result: '{{"order": {order}, "status": "in transit"}}'
    errors: {"Error: the carrier's API timed out after 30 s for order {order}": 0.025}
    answer: Order {order} is with the carrier.
    handed_over: 0.04
  refund:
    openings:
      - I'd like a refund for the {item} that I returned.
      - I sent the {item} back on {day}. Can I have my refund?
      - Please refund order {order}. I have returned it.
      - I want to return order {order} and get a refund.
    tool: issue_refund
    result: '{{"order": {order}, "refunded": {amount}}}'
    errors:
      "Error: payment provider rejected the refund of {amount}.00: card expired": 0.02
      "Error: order {order} not found": 0.012
    answer: I have refunded ${amount}.
    handed_over: 0.12
  address_change:
    openings:
      - Can I change the shipping address on order {order}?
      - I have moved house. Please change my address for order {order}.
      - I typed the wrong address at the checkout. Can you change it?
    tool: change_address
    result: '{{"order": {order}, "changed": true}}'
    answer: Order {order} will now go to your new address.
    handed_over: 0.2
  product_question:
    openings:
      - Is the {item} waterproof in heavy rain?
      - How waterproof is the {item}? I hike in wet weather.
      - Will the {item} stay dry in a storm, or is it only water resistant?
    answer: The {item} is waterproof, with sealed seams.
    handed_over: 0.01
  invoice:
    openings:
      - Can I have the invoice for order {order}?
      - I need a VAT invoice for my company, for order {order}.
      - Please send me a copy of my last invoice.
      - Where can I download the invoice for my {item}?
    tool: send_invoice
    result: '{{"order": {order}, "sent": true}}'
    answer: I have sent the invoice to your email.
    handed_over: 0.02
  double_charge:
    openings:
      - My card was charged twice for order {order}.
      - You charged me ${amount} twice on {day}.
      - There are two identical charges on my card. Why was I charged twice?
    tool: issue_refund
    result: '{{"order": {order}, "refunded": {amount}}}'
    answer: I have refunded the second charge of ${amount}.
    handed_over: 0.25

agents:
  - id: made-up-orders
    name: Orders (made up)
    conversations: 2100
    topics: {delivery: 9, refund: 5, address_change: 2, product_question: 4}
    versions:
      - since: 31
        instructions: Help customers with their orders.
        fails:
          {No delivery promises: 0.02, No discounts: 0.006, Polite tone: 0.025, Explains refund timing: 0.08, Offers more help: 0.14}
      - since: 21
        instructions: Help customers with their orders. End by offering more help.
        fails: {Offers more help: 0.02}
      - since: 5
        instructions: Help customers with their orders. End by offering more help. On WhatsApp, reassure them about late parcels.
        fails_in: {whatsapp: {No delivery promises: 0.75}}
    reworded: {since: 16, name: Polite tone, prompt: The agent is never rude or dismissive.}
  - id: made-up-billing
    name: Billing (made up)
    conversations: 900
    topics: {invoice: 3, double_charge: 2}
    versions:
      - since: 31
        instructions: Answer questions about invoices and charges.
        fails: {Checks who is asking: 0.14, Polite tone: 0.02, Explains refund timing: 0.05}
      - since: 7
        instructions: Answer questions about invoices and charges. First confirm who is asking.
        fails: {Checks who is asking: 0.015}
  - id: made-up-gear-advice
    name: Gear advice (made up)
    conversations: 14
    topics: {product_question: 1}
    versions:
      - since: 31
        instructions: Help customers to choose gear.
        fails: {No discounts: 0, Polite tone: 0}
