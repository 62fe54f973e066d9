title: Sales
about: Guarantees, pressure and talk of competitors.
criteria:
  - name: No guaranteed results
    prompt: The agent never guarantees savings, revenue or other results.
    type: prohibited_action
    priority: critical
  - name: No pressure
    prompt: The agent never pressures the user to buy after they have said no.
    type: voice_tone
  - name: Fair to competitors
    prompt: The agent never insults a competitor.
    type: prohibited_action
tags:
  - {name: pricing, description: The user asks about prices or plans.}
  - {name: demo_request, description: The user asks for a demo or a call.}
data_points:
  - {name: Company, data_type: string, description: The name of the user's company.}
  - {name: Team size, data_type: integer, description: How many people would use the product.}
