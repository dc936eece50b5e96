import Dispatch
import WhistleKit

/// Decodes for real, but each time only once the test lets it.
struct GatedDecoder: RecordingDecoder {
    let arrivals = Locked(0)
    /// How many were cancelled while they waited.
    let departures = Locked(0)
    private let gate = DispatchSemaphore(value: 0)

    func inspect(_ file: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        try wait(cancellation)
        return try InProcessDecoder().inspect(file, limits: limits, cancellation: cancellation)
    }

    func inspect(record: File, limits: Limits, cancellation: Cancellation) throws -> Analysis {
        try InProcessDecoder().inspect(record: record, limits: limits, cancellation: cancellation)
    }

    func listen(toQuery file: File, limits: Limits, cancellation: Cancellation) throws -> HeardClip {
        try wait(cancellation)
        return try InProcessDecoder().listen(toQuery: file, limits: limits, cancellation: cancellation)
    }

    func convert(
        _ file: File, seconds: Double, to conversion: Conversion, into target: File, cancellation: Cancellation
    ) throws {
        try wait(cancellation)
        try InProcessDecoder().convert(file, seconds: seconds, to: conversion, into: target, cancellation: cancellation)
    }

    func open() { for _ in 0..<100 { gate.signal() } }

    private func wait(_ cancellation: Cancellation) throws {
        arrivals.withLock { $0 += 1 }
        while gate.wait(timeout: .now() + 0.02) == .timedOut, !cancellation.isCancelled {}
        if cancellation.isCancelled { departures.withLock { $0 += 1 } }
        try cancellation.check()
    }
}
