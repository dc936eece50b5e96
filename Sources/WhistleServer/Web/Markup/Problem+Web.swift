import WhistleKit

extension Problem {
    /// With a remedy for someone who has no command line.
    var forTheWeb: Problem {
        guard command != nil else { return self }
        let hints: [Code: String] = [
            .notFound: "It may be private, or deleted, or the link may be cut short.",
            .unauthenticated: "Log in, or ask the host for a login link.", .alreadyRejected: "Try another song.",
            .alreadyExists: "Choose another. If it is yours, log in, or ask the host for a login link.",
            .limitExceeded: "Try a shorter or smaller recording.", .invalidInput: "Check it, and try again.",
        ]
        return Problem(code, message, hint: hints[code] ?? "Ask whoever runs this site.")
    }
}
