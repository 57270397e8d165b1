/** The source of a pattern for anyone's home folder on Linux, macOS or Windows, in a path with forward slashes. */
export const HOME_FOLDER = String.raw`(?:\/(?:home|Users)\/[^/]+|\w:\/Users\/[^/]+|\/root)`;
