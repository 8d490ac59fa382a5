// The types that the page's modules share.

declare namespace Page {
  type Scalar = string | number | boolean | null | undefined;
  /** The parameters of an address. Empty and false ones are left out, and a list repeats. */
  type Values = Record<string, Scalar | Scalar[]>;

  type Content = Node | string | false | null | undefined | Content[];
  type Handlers = { [Type in keyof HTMLElementEventMap as `on${Type}`]?: (event: HTMLElementEventMap[Type]) => unknown };
  type Attributes = Handlers & Record<string, Scalar | ((event: never) => unknown)>;
  /** The element that a name such as "a.quiet" makes. */
  type ElementOf<Name> = HTMLElementTagNameMap[(Name extends `${infer Tag}.${string}` ? Tag : Name) & keyof HTMLElementTagNameMap];
  /** A menu's labels by value, or a list of values and labels. */
  type Choices = Record<string, string> | (string | number)[][];

  interface View { title: string; content: Content }
  type TermPair = { first: string; second: string; pos: Api.Tag; second_pos: Api.Tag };
  type ShowSizes = (...sizes: string[]) => void;
}
