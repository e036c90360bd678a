import { messageOf } from '@codedecay/core';
import type { CallToolResult } from '@modelcontextprotocol/server';

/** Every result is both text and structured content. A request that cannot be served is an error result. */
export async function reply<Data extends object>(
  produce: () => Data | Promise<Data>,
  toText: (data: Data) => string,
): Promise<CallToolResult> {
  try {
    const data = await produce();
    return {
      content: [{ type: 'text', text: toText(data) }],
      structuredContent: JSON.parse(JSON.stringify(data)),
    };
  } catch (error) {
    return {
      isError: true,
      content: [{ type: 'text', text: messageOf(error) }],
      structuredContent: { error: messageOf(error) },
    };
  }
}

export const READS_ONLY = { readOnlyHint: true, openWorldHint: false };
export const RUNS_COMMANDS = {
  readOnlyHint: false,
  destructiveHint: false,
  idempotentHint: false,
  openWorldHint: false,
};
