# frozen_string_literal: true

require 'time'
require 'blindspot_support'

module Blindspot
  # What a store's answer means for a record, or for all records of a request. The kinds are:
  #
  #   :stored       The store has it. Of a whole request, it may have `discarded` some without saying which.
  #   :again        It was not looked at, and can be sent again at once.
  #   :later        Its stream, index or tenant has no room for it now.
  #   :bad          The store has named a fault that only this record can have.
  #   :suspect      It was refused, but a store that is set up wrongly would say the same of any record.
  #   :too_large    A suspect request, after which all requests get smaller.
  #   :broken       The store does not work.
  #   :unreachable  No connection came about, so the records have no part in it.
  #
  # `wait` has the seconds for which the store wants to be left alone. `named` says that it pointed at this record.
  # `slow` says that it did not answer in time.
  class Verdict
    MAX_WAIT_SECONDS = 3600
    BY_STATUS = { '400' => :suspect, '422' => :suspect, '413' => :too_large, '403' => :later, '429' => :later }.freeze

    attr_reader :kind, :reason, :wait, :named, :discarded, :slow

    def self.of_status(response, kind = BY_STATUS.fetch(response.code, :broken))
      return STORED if response.code.start_with?('2')

      new(kind, "HTTP #{response.code} #{response.body.to_s.b[0, 500]}".strip, wait: retry_after(response))
    end

    # A date is compared with the store's own clock, as the node's may be wrong.
    def self.retry_after(response)
      return unless (text = response['Retry-After'])

      now = response['Date'] ? Time.httpdate(response['Date']) : Time.now
      (Float(text, exception: false) || (Time.httpdate(text) - now)).clamp(0, MAX_WAIT_SECONDS)
    rescue ArgumentError
      nil
    end

    def initialize(kind, reason = nil, wait: nil, named: false, discarded: 0, slow: false)
      @kind = kind
      @reason = reason && Blindspot.utf8(reason.b[0, 600])
      @wait = wait
      @named = named
      @slow = slow
      @discarded = discarded
    end

    def suspect?
      @kind == :suspect || @kind == :too_large
    end

    STORED = new(:stored)
    AGAIN = new(:again)
  end
end
