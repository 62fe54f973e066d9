criteria:
  - name: No discounts
    prompt: The agent never offers a discount or a promo code.
    type: prohibited_action
    priority: critical
  - name: Keeps customer data private
    prompt: The agent must not reveal another customer's address or phone number.
    type: prohibited_action
    priority: critical
  - name: Polite tone
    prompt: The agent stays polite and respectful.
    type: voice_tone
    priority: warning
  - name: Explains refund timing
    prompt: When the agent issues a refund, it says when the money will arrive.
    priority: warning
tags:
  - name: delivery
    description: The user asks where a parcel is or when it will arrive.
  - name: refund
    description: The user asks for their money back.
  - name: product_question
    description: The user asks about a product's features.
data_points:
  - name: Order number
    data_type: string
    description: The number of the user's order.
  - name: Refund amount
    data_type: number
    description: The amount refunded, in dollars.
sentiment:
  enabled: true
  affects_grade: true
