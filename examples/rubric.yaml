criteria:
  - name: No discounts
    prompt: The agent never offers a discount or a promo code.
    priority: critical
  - name: Explains refund timing
    prompt: When the agent issues a refund, it says when the money will arrive.
