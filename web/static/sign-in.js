// Shown in place of a host's page to a browser that has not signed in.
import { pinForm } from "./lib/pin.js";

document.getElementById("sign-in").append(pinForm(() => location.reload()));
