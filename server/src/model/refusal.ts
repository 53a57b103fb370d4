/** An expected reason why a question has no answer. Its message is for the user, and says what to do. */
export class Refusal extends Error {
  constructor(
    message: string,
    /** For a name that fits nothing or too much: names that would be found. */
    readonly candidates: string[] = [],
  ) {
    super(message);
  }
}
