/// Line drawings on a 24-unit square. They are decoration: the words beside them carry the meaning.
enum Icon: String {
    case microphone = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21"
    case bars = "M4 10v4M8 6v12M12 9v6M16 4v16M20 10v4"
    case headphones = "M4 15v-3a8 8 0 0 1 16 0v3M4 15h3.5v5H5l-1-1zM20 15h-3.5v5H19l1-1z"
    case bubble = "M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z"
    case bell = "M5 17h14l-1.5-2.5V10a5.5 5.5 0 0 0-11 0v4.5zM10.5 20.5h3"
    case person = "M8.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 0 0-7 0M5 20c.8-3.5 3.5-5 7-5s6.2 1.5 7 5"
    case tick = "M5 13l4.5 4.5L19 7"
    case up = "M6 14l6-6 6 6"
    case pencil = "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3"
    case star = "M12 3.5l2.6 5.6 6 .7-4.4 4.2 1.2 6-5.4-3-5.4 3 1.2-6L3.4 9.8l6-.7z"
    case loop = "M4 12V10a3 3 0 0 1 3-3h12l-3-3M20 12v2a3 3 0 0 1-3 3H5l3 3"

    var html: HTML { "<svg class=\"icon\" viewBox=\"0 0 24 24\" aria-hidden=\"true\"><path d=\"\(rawValue)\"/></svg>" }
}
