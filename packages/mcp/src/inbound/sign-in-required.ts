/** The server refused a request, and will until a person has signed in. Dialling and every request may reject with it. */
export class SignInRequired extends Error {
  override readonly name = 'SignInRequired';
}
