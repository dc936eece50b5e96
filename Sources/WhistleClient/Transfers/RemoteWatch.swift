extension RemoteLibrary {
    /// Over server-sent events. Whenever the connection is lost it tries again, and carries on where it was.
    public func watch(_ request: ListChanges, onChange: @escaping @Sendable (Change) throws -> Void) async throws {
        try await offload { cancellation in
            var place: String = request.after ?? "0"
            var pause: Double = 0
            var hasWarned: Bool = false
            while true {
                do {
                    try stream(request, from: place, cancellation) { id, change in
                        if let change { try onChange(change) }
                        place = id ?? place
                        pause = 0
                        hasWarned = false
                    }
                } catch let stop as Stop {
                    throw stop.cause
                } catch let problem as Problem where problem.isPassing {
                    if !hasWarned { options.onWarning(Problem(problem.code, problem.message, hint: "Trying again.")) }
                    pause = max(pause, Double(problem.retryAfter ?? 0))
                    hasWarned = true
                }
                try cancellation.sleep(seconds: max(0.25, pause))
                pause = min(max(0.5, pause * 2), 30)
            }
        }
    }

    /// What the watcher threw, which ends the watch whatever its code.
    private struct Stop: Error { let cause: any Error }

    private func stream(
        _ request: ListChanges, from place: String, _ cancellation: Cancellation,
        visit: (String?, Change?) throws -> Void
    ) throws {
        var events = ServerSentEvents()
        let query = try Parameters(fieldsOf: request)
        try withoutActuallyEscaping(visit) { visit in
            var call = HTTPCall("GET", Route.prefix + "/events" + query.queryText)
            call.headers["Last-Event-ID"] = place
            // Three heartbeats.
            call.patienceSeconds = 50
            call.sink = { reply, bytes in
                guard reply.headers["content-type"]?.hasPrefix("text/event-stream") == true else {
                    throw stranger(status: reply.status)
                }
                try events.read(bytes) { id, data in
                    do { try visit(id, data.map { try JSON.decode(from: $0) }) } catch { throw Stop(cause: error) }
                }
            }
            _ = try send(call, cancellation)
        }
    }
}

extension Problem {
    /// Whether the same request may well succeed later, with nothing changed but the time.
    package var isPassing: Bool { [.unreachable, .busy, .rateLimited].contains(code) }
}
