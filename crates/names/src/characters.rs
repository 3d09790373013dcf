//! Classes of single ideographs.

/// A class of ideographs, as a bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// A family name.
    Surname = 1,
    /// A word of grammar, which is seldom part of a name.
    Function = 1 << 1,
    /// It spells foreign names by sound.
    Sound = 1 << 2,
    /// It follows a number.
    Measure = 1 << 3,
    /// It ends names of organisations.
    EndsOrganisation = 1 << 4,
    /// It ends names of places.
    EndsPlace = 1 << 5,
    /// A family name that is hardly ever anything else.
    OnlySurname = 1 << 6,
}

const FIRST: usize = 0x4E00;
const COUNT: usize = 0xA000 - FIRST;
const MEMBERS: [(Class, &str); 7] = [
    (Class::OnlySurname, "王李张钟刘陈杨赵吴孙郭郑魏冯邓曹彭蒋蔡吕姚崔谭廖贾邹薛龚邵潘袁"),
    (
        Class::Surname,
        "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏\
         韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤康易乔赖庞樊殷施陶洪翟颜倪牛温芦季俞章鲁葛伍申尤毕聂焦柳邢\
         骆岳齐梅庄辛祝涂谷祁舒耿牟卜詹苗凌靳盛甄欧裴席屈鲍霍翁隋甘柯蒲阮柴童宫喻艾穆卓吉缪褚娄窦戚岑晏瞿佟臧闵邬卞姬栾刁巫寇仝邝蔺冼郜",
    ),
    (
        Class::Function,
        "的了是在和与及或而但并且也都就又再还才已将把被让给对向从自由于以因为至到比按据等这那每各该此其某之所者不没未无很更最较太仍曾会能可要\
         应须有称说时后前里内外上下中来去起过着得地们我你他她它个些吗呢吧啊则即却均共约超达逾近仅只另副原",
    ),
    (
        Class::Sound,
        "阿埃艾爱安昂奥巴拜班邦保鲍贝本比彼宾波伯博布查达戴丹道德登迪蒂丁顿多厄恩尔法凡菲费芬冯佛夫弗福盖甘戈哥格根贡古瓜哈海汉赫亨胡华霍基吉\
         加贾杰金喀卡凯坎康考柯科克肯库夸奎拉莱赖兰朗劳勒雷里利莉丽林琳隆卢鲁伦罗洛马玛迈麦曼梅门蒙米密敏摩莫默姆穆纳娜奈南内尼妮涅宁纽努诺欧帕\
         潘庞培佩彭蓬皮珀普齐奇恰乔切琴丘冉热茹瑞若萨塞赛桑瑟森沙莎山尚绍舍什施斯丝松苏索塔泰坦汤特提滕图托瓦万旺威韦维温文沃乌伍西希锡夏谢辛欣逊\
         雅亚扬耶叶伊因英尤约泽扎詹兹佐茨",
    ),
    (
        Class::Measure,
        "个名人例位家所件起次元万亿年月日时分天岁号条项种类份张台辆架艘座栋户场批届期级层米吨亩只支间地省国倍成点度周轮",
    ),
    (Class::EndsOrganisation, "局厅部委院署社厂队党司行所会校团报网台办军盟"),
    (Class::EndsPlace, "省市县区州镇乡村旗邦郡府路街巷桥山峰岭河江湖湾岛港洲站寺庙宫陵园谷峡滩沟"),
];

/// The classes of each ideograph, and then an entry of none for all other characters.
static CLASSES: [u8; COUNT + 1] = {
    let mut classes = [0; COUNT + 1];
    let mut list = 0;
    while list < MEMBERS.len() {
        let (class, mut members) = (MEMBERS[list].0, MEMBERS[list].1.as_bytes());
        while let [a, b, c, rest @ ..] = members {
            let code = (*a as usize & 0x0F) << 12 | (*b as usize & 0x3F) << 6 | *c as usize & 0x3F;
            classes[code - FIRST] |= class as u8;
            members = rest;
        }
        list += 1;
    }
    classes
};

impl Class {
    #[inline]
    pub fn has(self, c: char) -> bool {
        CLASSES[(c as usize).wrapping_sub(FIRST).min(COUNT)] & self as u8 != 0
    }

    pub fn members(self) -> impl Iterator<Item = char> {
        MEMBERS.into_iter().filter(move |(class, _)| *class == self).flat_map(|(_, members)| members.chars())
    }

    pub fn starts(self, term: &str) -> bool {
        term.starts_with(|c| self.has(c))
    }

    pub fn ends(self, term: &str) -> bool {
        term.ends_with(|c| self.has(c))
    }
}

/// The bytes of an ideograph that has a class.
pub(crate) const WIDTH: usize = 3;

/// Whether a term is one ideograph.
#[inline]
pub(crate) fn is_single(term: &str) -> bool {
    term.len() == WIDTH && term.starts_with(webmine_text::is_han)
}
