# frozen_string_literal: true

module Blindspot
  # The mask `cards`. Its patterns take linear time.
  module Cards
    HINT = /\d{4}(?:\d{9}|[ +-]\d{3})/
    # First what has digits and is no card: a UUID, a digest, an escape. Then the digits, unless they are a fraction.
    FOUND = /\h{8}-\h{4}-\h{4}-\h{4}-\h{12}|(?<!\h)\h{32,}|%\h\h
            |(?:(?<!\d)(?<!\d\.)|(?<=%\h\h))(?<digits>\d{13,19}|\d{4}(?:[\ +-]\d{1,6}){2,40})(?!\d)/x
    ISSUED = /\A(?:4\d{12}(?:\d{3}){0,2}                                        # Visa
                |(?:5[1-5]\d|2[3-6]\d|27[0-2]|22[02-9])\d{13}                   # Mastercard and Mir
                |3[47]\d{13}                                                    # American Express
                |3(?:0[0-59]|[689]\d)\d{11,16}                                  # Diners Club
                |(?:35[2-8]|601|64[4-9]|6[025]\d|8[12]\d|508)\d{13,16}          # JCB, Discover, UnionPay and RuPay
                |(?:5018|5020|5038|5893|6304|6759|676[1-3])\d{9,15}             # Maestro
                )\z/x
    DOUBLED = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9].freeze
    MOST_GROUPS = 5

    module_function

    def mask(text, _source)
      return text unless HINT.match?(text)

      text.gsub(FOUND) { |all| Regexp.last_match(:digits) ? mask_groups(all) : all }
    end

    # Other numbers may stand before and after a card's groups.
    def mask_groups(text)
      groups = text.scan(/\d+\D?/)
      groups.each_index do |first|
        count = MOST_GROUPS.downto(1).find { |size| card?(groups[first, size]) }
        groups[first, count] = starred(groups[first, count]) if count
      end
      groups.join
    end

    def card?(groups)
      *start, last = groups.map { |group| group[/\A\d+/].to_s }
      digits = start.join + last
      start.all? { |group| group.size >= 4 } && !last.empty? && ISSUED.match?(digits) && luhn?(digits)
    end

    def luhn?(digits)
      (digits.bytes.reverse.each_with_index.sum { |byte, at| at.odd? ? DOUBLED[byte - 48] : byte - 48 } % 10).zero?
    end

    def starred(groups)
      left = groups.join.count('0-9') - 4
      groups.map { |group| group.gsub(/\d/) { |digit| (left -= 1).negative? ? digit : '*' } }
    end
  end
end
