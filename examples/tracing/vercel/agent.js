// A Vercel AI SDK agent whose conversations reach Afterword as traces. See docs/how-to/send-traces.md.

import { openai } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { generateText, registerTelemetry, stepCountIs, tool } from "ai";
import { z } from "zod";

// The exporter takes its address and key from the environment.
const provider = new NodeTracerProvider({
  resource: detectResources({ detectors: [envDetector] }),
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
});
provider.register();
registerTelemetry(new OpenTelemetry({ runtimeContext: true }));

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
    instructions: "Help customers with their orders.",
    messages,
    tools: { find_order },
    stopWhen: stepCountIs(5),
    runtimeContext: { sessionId },
    telemetry: { functionId: "support", includeRuntimeContext: { sessionId: true } },
  });
  messages.push(...result.responseMessages);
  console.log(result.text);
}
await provider.shutdown();
