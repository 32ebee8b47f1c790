// All that the page shows follows from the part of its address after "#", so it can be reloaded and sent on.

export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

// Keys without a value are left out.
export function addressOf(state) {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

// For a filter that is being typed, whose every letter should not be a step of the Back button.
export function amendAddress(changes) {
  history.replaceState(null, "", addressOf({ ...readAddress(), ...changes }));
  dispatchEvent(new Event("hashchange"));
}
