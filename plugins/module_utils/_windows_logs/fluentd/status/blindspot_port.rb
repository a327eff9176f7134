# frozen_string_literal: true

require 'socket'

module Blindspot
  # Listens on all addresses, and raises if another program has the port on any of them.
  module Port
    WINDOWS = File::ALT_SEPARATOR == '\\'
    TAKEN = [Errno::EADDRINUSE, Errno::EACCES].freeze

    module_function

    def listen(port)
      sockets = []
      Addrinfo.foreach(nil, port, nil, :STREAM, nil, Socket::AI_PASSIVE) { |address| add(sockets, address) }
      raise Errno::EADDRNOTAVAIL, "port #{port}" if sockets.empty?

      yield sockets
    ensure
      sockets.each(&:close)
    end

    # Elsewhere, REUSEADDR only skips the wait after a restart. On Windows, it would share a port that is taken.
    def add(sockets, address)
      sockets << (socket = Socket.new(address.pfamily, :STREAM))
      socket.ipv6only! if address.ipv6?
      socket.setsockopt(:SOCKET, :REUSEADDR, true) unless WINDOWS
      socket.bind(address)
      socket.listen(Socket::SOMAXCONN)
    rescue *TAKEN
      raise
    rescue SystemCallError # the node lacks this kind of address
      sockets.delete(socket)&.close
    end
  end
end
