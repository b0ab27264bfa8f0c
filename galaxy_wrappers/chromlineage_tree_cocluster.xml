<tool id="chromlineage_tree_cocluster" name="chromlineage tree-cocluster" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>clusters cell types along the lineage</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/tree_cocluster.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-tree-cocluster"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@ADD_PASTED_TREE@
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <configfiles>
        <expand macro="pasted_tree"/>
    </configfiles>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="--levels"/>
        <expand macro="--groups"/>
        <expand macro="lineage"/>
        <expand macro="-k"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="accessibility.tsv"/>
        <expand macro="coclusters.tsv"/>
        <expand macro="fit.tsv"/>
        <expand macro="cell_clusters.tsv"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="groups" value="groups.tsv" ftype="tabular"/>
            <conditional name="lineage">
                <param name="source" value="history"/>
                <param name="tree" value="tree.csv" ftype="csv"/>
            </conditional>
            <param name="k" value="2,6"/>
            <output name="cell_clusters">
                <assert_contents>
                    <has_line_matching expression="cell_type\tk2\tk6"/>
                    <has_text_matching expression="(?s)\nCD4_T(\t\d\t\d\n).*CD8_T\1"/>
                </assert_contents>
            </output>
            <output name="fit">
                <assert_contents>
                    <has_line_matching expression="6\t[\d.]+\ttrue\t[\d.]+\t0\.[89].*"/>
                </assert_contents>
            </output>
            <output name="accessibility">
                <assert_contents>
                    <has_line_matching expression="erythroid\tEry\t\d\ttrue\t.*"/>
                    <has_line_matching expression="erythroid\tB\t\d\tfalse\t.*"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text_matching expression="\AWarning: 'Microglia' is not in your tree file"/>
            </assert_stdout>
        </test>
        <!-- A pasted tree arrives as typed. -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="groups" value="groups.tsv" ftype="tabular"/>
            <conditional name="lineage">
                <param name="source" value="text"/>
                <param name="text" value="HSC,CMP&#10;CMP,it's $(GMP)&#10;it's $(GMP),HSC"/>
            </conditional>
            <assert_stdout>
                <has_text_matching expression="\AError: The pasted tree: the lineage has a cycle through .*it's \$\(GMP\)"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts the lineage tree into k clusters of cell types, so that each group of loci is about equally open throughout each
cluster (George et al. 2021). The cuts show where in differentiation the chromatin changes most.

**What to give it**

The calls, groups of loci from *chromlineage locus-cluster* or any other source, and the lineage.

@TREE_HELP@

**How to read the result**

**Cell type clusters** has one column for each k. Cell types with the same number are in one cluster.

**Fit for each k** says how much of the difference between cell types the clusters explain (``r2_cell_type``, from 0
to 1). The ``chosen`` k is the smallest that reaches 0.8, else the largest. ``optimal`` means that no better clusters
exist.

**Co-clusters** gives the share of open loci (``mean``) for each group in each cell type cluster.

**Accessibility co-clusters** applies to the chosen k. *chromlineage enrichment* can use it.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
