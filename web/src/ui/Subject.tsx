import { Literal } from "./Literal";

/** What a call is about, in a row of a list. */
export const Subject = ({ text, title }: { text: string; title?: string }) => (
  <code class="row-subject" title={title}>
    <Literal text={text} />
  </code>
);
