import { PAGE_LIMITS, type PageContent } from '../../../../core/shared/contracts/index.js';

/** A page with changes that are not saved yet. */
export interface Draft {
  content: PageContent;
  /** The JSON as it was typed, while that is the last thing edited. */
  code?: string;
  /** Why the JSON is not a valid page. `content` then holds the last valid one. */
  problem?: string;
}

export interface EditorProps {
  draft: Draft;
  onDraft: (draft: Draft) => void;
}

const FIELDS = Object.keys(PAGE_LIMITS) as (keyof PageContent)[];

function contentOf(code: string): PageContent {
  const given: Record<string, unknown> = { ...JSON.parse(code) };
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(PAGE_LIMITS, name));
  if (unknown !== undefined)
    throw new Error(`A page has no field "${unknown}". It has ${FIELDS.join(', ')}.`);
  for (const name of FIELDS) {
    const value = given[name];
    if (typeof value !== 'string' || value.length > PAGE_LIMITS[name])
      throw new Error(`"${name}" must be a text of at most ${PAGE_LIMITS[name]} characters.`);
  }
  return given as PageContent;
}

export function withCode({ content }: Draft, code: string): Draft {
  try {
    return { content: contentOf(code), code };
  } catch (error) {
    const { message } = error as Error;
    return {
      content,
      code,
      problem: error instanceof SyntaxError ? `This is not valid JSON: ${message}` : message,
    };
  }
}
