/** A failure that a clinician can read: what happened, and what to do next. */
export class Problem extends Error {
  constructor(
    readonly title: string,
    readonly advice: string,
    /** An address that is worth trying. */
    readonly retry?: { readonly label: string; readonly url: string },
  ) {
    super(title);
  }
}

export const REOPEN = 'Open the app again from the patient’s chart.';

export const asProblem = (error: unknown): Problem =>
  error instanceof Problem
    ? error
    : new Problem('Something went wrong', `${REOPEN} If it happens again, tell your IT service desk.`);
