import WhistleHTTP
import WhistleKit

/// A failure as a client is told of it.
struct Refusal: Error {
    private(set) var status: Int
    var problem: Problem
    private(set) var headers: HTTPResponse.Headers = []
    /// The real cause, when that names this machine's files and so is for the log alone.
    private(set) var hidden: Problem?

    init(status: Int, _ problem: Problem) {
        self.status = status
        self.problem = problem
    }

    init(_ error: any Error) {
        if let refusal: Refusal = error as? Refusal {
            self = refusal
        } else if let allowed: String = (error as? Router.WrongMethod)?.allowed.joined(separator: ", ") {
            self.init(
                status: 405, Problem(.invalidInput, "This address does not take that method.", hint: "Use \(allowed)."))
            headers = [("Allow", allowed)]
        } else if let problem: Problem = error as? Problem, problem.code == .cancelled {
            // nginx's number for a client that left. Only the log sees it.
            self.init(status: 499, problem)
        } else {
            let problem = Problem(error)
            self.init(status: problem.isAboutLocalFile ? 500 : Refusal.statuses[problem.code] ?? 500, problem)
            if status >= 500, problem.retryAfter == nil {
                hidden = problem
                self.problem = Refusal.outward(problem)
            }
        }
        if status == 401 { headers.append(("WWW-Authenticate", "Bearer")) }
        if let seconds: Int = problem.retryAfter { headers.append(("Retry-After", String(seconds))) }
    }

    var json: HTTPResponse {
        // A problem is text and records, which always encode.
        let body: [UInt8] = (try? JSON.bytes(["error": problem])) ?? []
        return HTTPResponse(status, encodedJSON: body, headers: headers)
    }

    static let statuses: [Problem.Code: Int] = [
        .usage: 400, .invalidInput: 400, .ambiguous: 400, .limitExceeded: 400, .unauthenticated: 401, .forbidden: 403,
        .notFound: 404, .conflict: 409, .alreadyExists: 409, .alreadyRejected: 409, .alreadyDone: 409, .keyReused: 409,
        .sealed: 409,
        .quotaExceeded: 413, .missingProgram: 415, .emptyFile: 422, .unreadableAudio: 422, .noSoundTrack: 422,
        .silent: 422, .tooShort: 422, .tooLong: 422, .rateLimited: 429, .busy: 503, .diskFull: 507,
    ]

    private static func outward(_ problem: Problem) -> Problem {
        switch problem.code {
        case .busy: .overloaded
        case .diskFull:
            Problem(
                .diskFull, "The server's disk is full.", hint: "Nothing was saved. Ask its host to free some space.")
        case .damaged:
            Problem(
                .damaged, "The server's copy of this is damaged.",
                advice: "Ask its host to run \(command: "whistle check").")
        default: Problem(.system, "The server failed.", hint: "Try again. Its host will find the cause in its log.")
        }
    }
}

extension Problem {
    static var overloaded: Problem {
        var problem = Problem(
            .busy, "The server is too busy, or cannot reach its storage.", hint: "Try again in a few seconds.")
        problem.retryAfter = 3
        return problem
    }
}

extension HTTPResponse {
    private static let jsonHeaders: Headers = [("Content-Type", "application/json"), ("Cache-Control", "no-store")]

    init(_ status: Int = 200, json value: some Encodable) throws {
        self.init(status, encodedJSON: try JSON.bytes(value))
    }

    init(_ status: Int = 200, encodedJSON bytes: [UInt8], headers: Headers = []) {
        self.init(status, headers: HTTPResponse.jsonHeaders + headers, body: .bytes(bytes + [0x0A]))
    }
}
