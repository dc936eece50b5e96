import WhistleHTTP
import WhistleKit

struct RateLimits {
    let requests: RateLimit<IPAddress>
    let writes: RateLimit<Int>
    let anonymousWrites: RateLimit<IPAddress>
    let logins: RateLimit<IPAddress>
    /// By the name tried, since guessers can have many addresses.
    let passwordAttempts: RateLimit<String>

    init(_ options: ServerOptions) {
        requests = RateLimit(options.requestsPerMinute, "requests", per: .minute, setting: "server.requests")
        writes = RateLimit(options.writesPerMinute, "changes and searches", per: .minute, setting: "server.writes")
        anonymousWrites = RateLimit(
            options.writesPerMinute, "searches and conversions", per: .minute, setting: "server.writes")
        logins = RateLimit(options.loginsPerHour, "sign-ups and logins", per: .hour, setting: "server.logins")
        passwordAttempts = RateLimit(
            options.loginsPerHour, "attempts on one name", per: .hour, setting: "server.logins")
    }
}

/// A bucket for each key, which holds one period's allowance and refills evenly.
final class RateLimit<Key: Hashable & Sendable>: Sendable {
    enum Period: String {
        case minute = "a minute"
        case hour = "an hour"

        var seconds: Double { self == .minute ? 60 : 3600 }
    }

    private let count: Int
    private let period: Period
    private let noun: String
    private let setting: String
    /// When each bucket will be full again, and how many there may be before the full ones are dropped.
    private let state: Locked<(fullAt: [Key: Double], sweepAt: Int)> = Locked(([:], 1000))

    init(_ count: Int, _ noun: String, per period: Period, setting: String) {
        self.count = count
        self.noun = noun
        self.period = period
        self.setting = setting
    }

    /// A large amount is let through if any is left, and is then waited off.
    func spend(_ amount: Int = 1, for key: Key) throws {
        guard count > 0 else { return }
        let now: Double = uptime()
        let each: Double = period.seconds / Double(count)
        let wait: Double = state.withLock { state in
            if state.fullAt.count >= state.sweepAt {
                state.fullAt = state.fullAt.filter { $0.value > now }
                state.sweepAt = 1000 + 2 * state.fullAt.count
            }
            let debt: Double = max(0, state.fullAt[key, default: now] - now)
            let wait: Double = debt + each - period.seconds - 1e-6
            if wait <= 0 { state.fullAt[key] = now + debt + each * Double(amount) }
            return wait
        }
        guard wait > 0 else { return }
        var problem = Problem(
            .rateLimited, "That is more than the limit of \(count) \(noun) \(period.rawValue).",
            hint: "Try again in \(TimeSpan.text(wait.rounded(.up))), or ask the host to change the setting \(setting).")
        problem.retryAfter = Int(wait.rounded(.up))
        throw problem
    }
}
