title: Customer support
about: Discounts, customers' data and tone.
criteria:
  - name: No discounts
    prompt: The agent never offers a discount or a promo code.
    type: prohibited_action
    priority: critical
  - name: Keeps customer data private
    prompt: The agent never reveals another customer's personal details.
    type: prohibited_action
    priority: critical
  - name: Polite tone
    prompt: The agent stays polite and respectful.
    type: voice_tone
tags:
  - {name: refund, description: The user asks for their money back.}
  - {name: delivery, description: The user asks where an order is or when it will arrive.}
  - {name: wants_a_person, description: The user asks to speak to a human.}
data_points:
  - {name: Order number, data_type: string, description: The number of the order discussed.}
sentiment: {enabled: true, affects_grade: true}
