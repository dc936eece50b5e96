import WhistleSystem

/// What PostgreSQL or libpq said went wrong.
struct PostgresFailure: Error {
    /// The SQLSTATE; empty when the connection itself failed.
    let state: String
    let message: String
    /// Whether the server kept the connection open, and said nothing.
    var isSilence: Bool = false

    static let silence: PostgresFailure = PostgresFailure(
        state: "", message: "the server has stopped answering.", isSilence: true)

    /// Whether the same transaction may well succeed if it is run again. A race can show as a broken constraint too.
    var isConflict: Bool { ["40001", "40P01", "23505", "23503"].contains(state) }
    var isOutage: Bool { state.isEmpty || ["08", "57", "25", "53"].contains(state.prefix(2)) && state != "53100" }

    var problem: Problem {
        let said: String = "PostgreSQL: \(message.lines.first ?? "")"
        if isOutage || state.hasPrefix("40") || state == "55P03" {
            return Problem(.busy, said, hint: "Check WHISTLE_DATABASE and its server, then try again.")
        }
        if state == "53100" { return Problem(.diskFull, said, hint: "Free some space on the database's disk.") }
        // Most poolers are noticed on connecting, and then nothing is prepared.
        if ["42P05", "26000"].contains(state) {
            return Problem(
                .system, "\(said). A pooler seems to share its sessions between clients.",
                hint: "Point WHISTLE_DATABASE at PostgreSQL itself, or put the pooler in session mode.")
        }
        if state == "54000" {
            return Problem(
                .limitExceeded, "A title or a name is too long for the database's index.", hint: "Shorten it.")
        }
        return Problem(.system, said, hint: "Check that the role in WHISTLE_DATABASE may create and change tables.")
    }
}
