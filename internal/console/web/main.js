// Alternates between the sign-in form and the screens.

import { showFrame } from "./frame.js";
import { signIn } from "./screens/signin.js";

for (let failure; ; ) {
  const client = await signIn(failure);
  failure = await showFrame(client);
}
