// The same agent for version 6 of the AI SDK, whose spans have `ai.*` attributes. See docs/how-to/send-traces.md.

import { openai } from "@ai-sdk/openai";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { generateText, stepCountIs, tool } from "ai-6";
import { z } from "zod";

// The exporter takes its address and key from the environment.
const provider = new NodeTracerProvider({
  resource: detectResources({ detectors: [envDetector] }),
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
});
provider.register();

const find_order = tool({
  description: "Says where an order is.",
  inputSchema: z.object({ number: z.string() }),
  execute: async ({ number }) => {
    if (number !== "5521") throw new Error(`There is no order ${number}.`);
    return "Shipped on Monday.";
  },
});

const sessionId = crypto.randomUUID(); // Without it, each turn is a conversation of its own.
const messages = [];
for (const question of ["Where is order 5521?", "And order 9999?"]) {
  messages.push({ role: "user", content: question });
  const result = await generateText({
    model: openai.chat("gpt-4.1-mini"),
    system: "Help customers with their orders.",
    messages,
    tools: { find_order },
    stopWhen: stepCountIs(5),
    experimental_telemetry: { isEnabled: true, functionId: "support", metadata: { sessionId } },
  });
  messages.push(...result.response.messages);
  console.log(result.text);
}
await provider.shutdown();
